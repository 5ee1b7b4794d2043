package org.balanceservice.retry;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.balanceservice.concurrent.Batcher;
import org.balanceservice.concurrent.QuietLog;
import org.balanceservice.concurrent.Worker;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;

/** Sends records from its own thread, because Kafka's {@code send} can block and throw. */
final class RetryProducer implements AutoCloseable {
  private static final int MAX_BATCH = 500;
  private static final int MAX_QUEUE = 10_000;

  private record Parcel(
      List<ProducerRecord<byte[], byte[]>> records, CompletableFuture<Boolean> accepted) {}

  private final DefaultKafkaProducerFactory<byte[], byte[]> factory;
  private final KafkaTemplate<byte[], byte[]> template;
  private final Worker worker;
  private final Batcher<Parcel> batcher = new Batcher<>(MAX_BATCH, MAX_QUEUE, this::start);
  private final QuietLog log = new QuietLog(LoggerFactory.getLogger(RetryProducer.class));

  RetryProducer(String name, Map<String, Object> connection) {
    Map<String, Object> options = new HashMap<>(connection);
    options.put(ProducerConfig.ACKS_CONFIG, "all");
    options.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 2000);
    options.put(ProducerConfig.LINGER_MS_CONFIG, 5);
    options.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 3000);
    options.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 5000);
    factory =
        new DefaultKafkaProducerFactory<>(
            options, new ByteArraySerializer(), new ByteArraySerializer());
    factory.setPhysicalCloseTimeout(1);
    template = new KafkaTemplate<>(factory);
    template.setProducerListener(null);
    worker = new Worker(name);
  }

  /** Never blocks. Ends normally, saying whether every in-sync replica has all of the records. */
  CompletableFuture<Boolean> send(List<ProducerRecord<byte[], byte[]>> records) {
    Parcel parcel = new Parcel(records, new CompletableFuture<>());
    if (!batcher.offer(parcel)) {
      parcel.accepted().complete(false);
    }
    return parcel.accepted();
  }

  @Override
  public void close() {
    worker.close();
    factory.destroy();
  }

  private CompletableFuture<?> start(List<Parcel> parcels) {
    CompletableFuture<?> sent;
    try {
      sent = CompletableFuture.completedFuture(parcels).thenComposeAsync(this::sendAll, worker);
    } catch (RejectedExecutionException e) {
      sent = CompletableFuture.failedFuture(e);
    }
    return sent.whenComplete(
        (result, failure) -> {
          if (failure != null && !worker.isClosing()) {
            log.warn("Kafka did not take a record", failure);
          }
          parcels.forEach(parcel -> parcel.accepted().complete(failure == null));
        });
  }

  /** The first send that throws ends the batch, since each of the rest would block as long. */
  private CompletableFuture<Void> sendAll(List<Parcel> parcels) {
    return CompletableFuture.allOf(
        parcels.stream()
            .flatMap(parcel -> parcel.records().stream())
            .map(template::send)
            .toArray(CompletableFuture<?>[]::new));
  }
}
