package org.balanceservice.cache.invalidation;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ConsumerRecordRecoverer;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer.HeaderNames.HeadersToAdd;

/** Counts a malformed record and copies it. The original stays, so a refused copy loses nothing. */
final class DeadLetters implements ConsumerRecordRecoverer {
  private static final int ANY_PARTITION = -1;

  private final DeadLetterPublishingRecoverer copier;
  private final AtomicLong count = new AtomicLong();
  private final QuietLog log = new QuietLog(LoggerFactory.getLogger(DeadLetters.class));

  DeadLetters(KafkaTemplate<?, ?> kafka, String topic) {
    copier =
        new DeadLetterPublishingRecoverer(
            kafka, (record, failure) -> new TopicPartition(topic, ANY_PARTITION));
    copier.setFailIfSendResultIsError(false);
    copier.excludeHeader(HeadersToAdd.EX_STACKTRACE);
  }

  @Override
  public void accept(ConsumerRecord<?, ?> record, Exception failure) {
    log.warn(
        "Setting aside a malformed record, from %s-%d at offset %d"
            .formatted(record.topic(), record.partition(), record.offset()));
    copier.accept(record, failure);
    count.incrementAndGet();
  }

  long count() {
    return count.get();
  }
}
