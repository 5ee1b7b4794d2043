package org.balanceservice.ledger.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Unchecked;

/** Stops a publisher in this JVM just before it sends a record, as a long pause would. */
public final class Freezer implements ProducerInterceptor<byte[], byte[]> {
  static final Dependency INSTALLED =
      () -> Map.of("spring.kafka.producer.properties.interceptor.classes", Freezer.class.getName());

  private static volatile Freeze next;

  /** One pause. Closing it ends it. */
  static final class Freeze implements AutoCloseable {
    private final String text;
    private final CompletableFuture<Void> begun = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final CompletableFuture<Void> answered = new CompletableFuture<>();

    private Freeze(String text) {
      this.text = text;
    }

    void awaitBegin() {
      Unchecked.run(() -> begun.get(1, MINUTES));
    }

    /** Returns once Kafka has taken or refused the record, and the publisher has run again. */
    void wake(ServiceContext publisher) {
      close();
      Unchecked.run(() -> answered.get(1, MINUTES));
      publisher.bean(Feed.class).publish();
    }

    @Override
    public void close() {
      ended.complete(null);
    }
  }

  /** Before the next record that has this text in it. */
  static Freeze before(String text) {
    next = new Freeze(text);
    return next;
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    Freeze freeze = next;
    if (freeze != null
        && new String(record.value(), UTF_8).contains(freeze.text)
        && freeze.begun.complete(null)) {
      freeze.ended.join();
    }
    return record;
  }

  @Override
  public void onAcknowledgement(RecordMetadata stored, Exception failure) {
    Freeze freeze = next;
    if (freeze != null && freeze.ended.isDone()) {
      freeze.answered.complete(null);
    }
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
