package org.balanceservice.retry;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.balanceservice.account.AccountId;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.concurrent.QuietLog;
import org.balanceservice.store.Outbox;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.listener.BatchAcknowledgingMessageListener;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.KafkaHeaders;

/**
 * Deletes what the topic names. A batch that fails is read again after a pause, for ever. The
 * container goes on polling during the pause, so the consumer stays in its group.
 */
final class RetryListener implements BatchAcknowledgingMessageListener<byte[], byte[]> {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
  private static final long DEAD_LETTER_WAIT_SECONDS = 2;

  private final SharedCache cache;
  private final Outbox outbox;
  private final RetryProducer deadLetterProducer;
  private final QuietLog failures = new QuietLog(LoggerFactory.getLogger(RetryListener.class));
  private final QuietLog malformed = new QuietLog(LoggerFactory.getLogger(RetryListener.class));
  private final AtomicLong retried = new AtomicLong();
  private final AtomicLong deadLetters = new AtomicLong();
  private volatile OptionalLong stuckSince = OptionalLong.empty();
  private Duration pause = FIRST_PAUSE;

  RetryListener(SharedCache cache, Outbox outbox, RetryProducer deadLetterProducer) {
    this.cache = cache;
    this.outbox = outbox;
    this.deadLetterProducer = deadLetterProducer;
  }

  @Override
  public void onMessage(
      List<ConsumerRecord<byte[], byte[]>> records, @Nullable Acknowledgment acknowledgment) {
    List<AccountId> ids = new ArrayList<>(records.size());
    List<ConsumerRecord<byte[], byte[]>> bad = new ArrayList<>();
    int badAhead = 0;
    for (var record : records) {
      AccountId id = RecordFormat.decode(record.value());
      if (id != null) {
        ids.add(id);
      } else {
        bad.add(record);
        badAhead += ids.isEmpty() ? 1 : 0;
      }
    }
    Objects.requireNonNull(acknowledgment);
    if (ids.isEmpty() || delete(ids)) {
      retried.addAndGet(ids.size());
      stuckSince = OptionalLong.empty();
      pause = FIRST_PAUSE;
      setAside(bad);
      commit(acknowledgment);
    } else {
      // Everything from the first good record on is read again, and must be set aside only once.
      setAside(bad.subList(0, badAhead));
      stuckSince = records.stream().skip(badAhead).mapToLong(ConsumerRecord::timestamp).min();
      acknowledgment.nack(badAhead, pause);
      pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
    }
  }

  long retried() {
    return retried.get();
  }

  long deadLetters() {
    return deadLetters.get();
  }

  /** The age of the oldest record whose delete is failing here. */
  long oldestSeconds() {
    long now = System.currentTimeMillis();
    return Math.max(0, now - stuckSince.orElse(now)) / 1000;
  }

  private boolean delete(List<AccountId> ids) {
    OptionalLong history = outbox.history();
    if (history.isEmpty()) {
      return false;
    }
    try {
      cache.delete(history.getAsLong(), ids).join();
      return true;
    } catch (RuntimeException e) {
      failures.warn("A Redis delete failed again and will be retried", e);
      return false;
    }
  }

  private void commit(Acknowledgment acknowledgment) {
    try {
      acknowledgment.acknowledge();
    } catch (KafkaException e) {
      failures.warn("Kafka did not commit a batch, which will be read again", e);
      acknowledgment.nack(0, LONGEST_PAUSE);
    }
  }

  /** Goes on whether or not the copies were stored: the originals stay on the retry topic. */
  private void setAside(List<ConsumerRecord<byte[], byte[]>> records) {
    if (records.isEmpty()) {
      return;
    }
    var first = records.get(0);
    malformed.warn(
        "Setting aside %d malformed record(s), from %s-%d at offset %d"
            .formatted(records.size(), first.topic(), first.partition(), first.offset()));
    deadLetterProducer
        .send(records.stream().map(RetryListener::deadLetter).toList())
        .completeOnTimeout(false, DEAD_LETTER_WAIT_SECONDS, TimeUnit.SECONDS)
        .join();
    deadLetters.addAndGet(records.size());
  }

  private static ProducerRecord<byte[], byte[]> deadLetter(ConsumerRecord<byte[], byte[]> record) {
    var copy = new ProducerRecord<>(RecordFormat.DEAD_LETTERS, record.key(), record.value());
    copy.headers()
        .add(KafkaHeaders.DLT_ORIGINAL_PARTITION, Ints.toByteArray(record.partition()))
        .add(KafkaHeaders.DLT_ORIGINAL_OFFSET, Longs.toByteArray(record.offset()));
    return copy;
  }
}
