package org.balanceservice.cache.invalidation;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.balanceservice.cache.Catalog;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.listener.BatchListenerFailedException;

/** Deletes what the retry topic names. The error handler repeats a failed delete for ever. */
class RetryListener {
  static final String ID = "invalidations";

  /** The one failure that is not retried. */
  static final class MalformedRecord extends RuntimeException {
    private static final long serialVersionUID = 1;

    MalformedRecord() {
      super("The value is not JSON with a valid " + RetryRecords.ID_FIELD);
    }
  }

  private final RetryRecords format;
  private final SharedCache cache;
  private final Catalog catalog;
  private final Freshness freshness;
  private final QuietLog log = new QuietLog(LoggerFactory.getLogger(RetryListener.class));
  private final AtomicLong retried = new AtomicLong();
  private volatile OptionalLong stuckSince = OptionalLong.empty();

  RetryListener(RetryRecords format, SharedCache cache, Catalog catalog, Freshness freshness) {
    this.catalog = catalog;
    this.format = format;
    this.cache = cache;
    this.freshness = freshness;
  }

  @KafkaListener(
      id = ID,
      topics = "#{@retryRecords.topic()}",
      groupId = "#{@retryRecords.group()}",
      batch = "true",
      autoStartup = "false")
  void onRecords(List<ConsumerRecord<byte[], byte[]>> records) {
    List<String> ids = new ArrayList<>(records.size());
    for (var record : records) {
      if (!format.deployment().isAnothers(record)) {
        String id = RetryRecords.decode(record.value(), catalog::isId);
        if (id == null) {
          delete(ids, records.get(0));
          throw new BatchListenerFailedException("Setting it aside", new MalformedRecord(), record);
        }
        ids.add(id);
      }
    }
    delete(ids, records.get(0));
  }

  long retried() {
    return retried.get();
  }

  /** The age of the record whose delete is failing here. */
  long oldestSeconds() {
    long now = System.currentTimeMillis();
    return Math.max(0, now - stuckSince.orElse(now)) / 1000;
  }

  private void delete(List<String> ids, ConsumerRecord<?, ?> first) {
    try {
      if (!ids.isEmpty()) {
        cache.delete(freshness.lastLease().timeline(), ids).join();
      }
    } catch (RuntimeException e) {
      stuckSince = OptionalLong.of(first.timestamp());
      log.warn("A Redis delete failed again and will be retried", e);
      throw new BatchListenerFailedException("Redis did not delete", e, first);
    }
    stuckSince = OptionalLong.empty();
    retried.addAndGet(ids.size());
  }
}
