package org.balanceservice.cache.invalidation;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Change;
import org.springframework.stereotype.Component;

/**
 * Tries each delete once, hands a failed one to Kafka, and reports on those that are still owed.
 */
@Component
public final class Retries implements Invalidator {
  /**
   * The deletes that are still owed.
   *
   * @param kafka up, down or off
   * @param awaiting the records on the topic, or the changes that the sweeper is stuck on if more
   * @param oldestSeconds the age of the oldest of them that this instance knows of
   * @param retried deletes that this instance has landed on a retry
   * @param deadLetters malformed records that this instance has set aside
   */
  public record Status(
      String kafka, long awaiting, long oldestSeconds, long retried, long deadLetters) {}

  private static final Status NOTHING = new Status("off", 0, 0, 0, 0);

  private final SharedCache cache;
  private final Optional<RetryTopic> topic;
  private final Optional<Sweeper> sweeper;

  Retries(SharedCache cache, Optional<RetryTopic> topic, Optional<Sweeper> sweeper) {
    this.cache = cache;
    this.topic = topic;
    this.sweeper = sweeper;
  }

  @Override
  public CompletableFuture<Void> invalidate(long timeline, List<Change> changes) {
    return cache
        .delete(timeline, Lists.transform(changes, Change::id))
        .exceptionally(
            failure -> {
              topic.ifPresent(retries -> retries.handOver(changes));
              return null;
            });
  }

  /** Never blocks. */
  public Status status() {
    Status kafka = topic.map(RetryTopic::status).orElse(NOTHING);
    Status swept = sweeper.map(Sweeper::status).orElse(NOTHING);
    return new Status(
        kafka.kafka,
        Math.max(kafka.awaiting, swept.awaiting),
        Math.max(kafka.oldestSeconds, swept.oldestSeconds),
        kafka.retried + swept.retried,
        kafka.deadLetters);
  }
}
