package org.balanceservice.cache.invalidation;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.invalidation.ChangeLog.Entry;
import org.balanceservice.cache.redis.RedisCache;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Follows the log, and deletes from Redis each value that is older than a logged change. That lands
 * the deletes of a dead writer, of plain SQL, and those that Kafka never got.
 */
final class Sweeper {
  private final RedisCache cache;
  private final ChangeLog log;
  private final Freshness freshness;
  private final Duration longestLife;
  private final AtomicLong deleted = new AtomicLong();
  private final QuietLog failures = new QuietLog(LoggerFactory.getLogger(Sweeper.class));

  /** The times of the changes on the page that keeps failing. */
  private volatile List<Instant> owed = List.of();

  Sweeper(RedisCache cache, ChangeLog log, Freshness freshness, Duration longestLife) {
    this.cache = cache;
    this.log = log;
    this.freshness = freshness;
    this.longestLife = longestLife;
  }

  @Scheduled(fixedDelay = 1000)
  void sweep() {
    Lease lease = freshness.leaseNow();
    try {
      if (lease != null && log.drain(lease, page -> deleteOlderThan(lease.timeline(), page))) {
        owed = List.of();
      }
    } catch (CompletionException e) {
      failures.warn("Redis deletes are overdue, and will be retried", e);
    }
  }

  Retries.Status status() {
    List<Instant> times = owed;
    Instant now = Instant.now();
    Instant oldest = times.stream().min(Instant::compareTo).filter(now::isAfter).orElse(now);
    long seconds = Duration.between(oldest, now).toSeconds();
    return new Retries.Status("off", times.size(), seconds, deleted.get(), 0);
  }

  private void deleteOlderThan(long timeline, List<Entry> page) {
    try {
      deleted.addAndGet(cache.deleteOlder(timeline, Lists.transform(page, Entry::change)).join());
      owed = List.of();
    } catch (CompletionException e) {
      // Values from before this have expired, so no outage leaves more than one life to catch up.
      Instant expired = Instant.now().minus(longestLife);
      owed = page.stream().map(Entry::time).filter(expired::isBefore).toList();
      if (!owed.isEmpty()) {
        throw e;
      }
    }
  }
}
