package org.balanceservice.ledger.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.TimeoutException;
import org.balanceservice.kafka.Deployment;
import org.springframework.kafka.core.ProducerFactory;

/**
 * Writes to the topic in Kafka's transactions, for their fence: once a newer writer has begun,
 * Kafka refuses this one, however long it was frozen. It is Kafka's own producer, because Spring's
 * factory would replace a fenced one unasked, and so fence the rightful writer.
 */
final class TopicWriter implements AutoCloseable {
  private final String topic;
  private final Deployment deployment;
  private final Producer<byte[], byte[]> producer;

  TopicWriter(String topic, Deployment deployment, ProducerFactory<byte[], byte[]> producers) {
    this.topic = topic;
    this.deployment = deployment;
    Map<String, Object> settings = new HashMap<>(producers.getConfigurationProperties());
    // The same for two deployments that share a topic by mistake, so they never write together.
    settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, topic);
    producer = new KafkaProducer<>(settings);
  }

  /** Once it returns, no earlier writer adds a record. */
  void fenceEarlierWriters() {
    try {
      producer.initTransactions();
    } catch (TimeoutException e) {
      throw new IllegalStateException(
          "Kafka did not start transactions in time. If that lasts, check that it has as many brokers as its transaction.state.log.replication.factor and transaction.state.log.min.isr.");
    }
  }

  /**
   * Sends values under their keys, so that none arrives unless those before it on its partition
   * have. Kafka may refuse version 2 and take version 3, which consumers of uncommitted records
   * would see. So the first failure closes the producer, which drops all that is unsent.
   *
   * @return for each partition that got records, the offset after them
   */
  Map<Integer, Long> write(List<Map.Entry<String, String>> records) {
    Map<Integer, Long> ends = new HashMap<>();
    if (records.isEmpty()) {
      return ends;
    }
    Callback stopOnFailure =
        (stored, failure) -> {
          if (failure != null) {
            close();
          }
        };
    producer.beginTransaction();
    List<Future<RecordMetadata>> sends = new ArrayList<>(records.size());
    for (var record : records) {
      byte[] value = record.getValue().getBytes(UTF_8);
      sends.add(producer.send(deployment.record(topic, record.getKey(), value), stopOnFailure));
    }
    // The commit would wait for them only as long as max.block.ms.
    for (Future<RecordMetadata> send : sends) {
      RecordMetadata stored = Objects.requireNonNull(Futures.getUnchecked(send));
      ends.merge(stored.partition(), stored.offset() + 1, Math::max);
    }
    producer.commitTransaction();
    return ends;
  }

  /** The next writer aborts a transaction that this leaves open. */
  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
