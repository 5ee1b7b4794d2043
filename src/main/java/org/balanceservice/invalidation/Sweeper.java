package org.balanceservice.invalidation;

import com.google.common.collect.ImmutableSortedSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.db.Database;
import org.balanceservice.db.LogPlace;
import org.balanceservice.db.LogReader;
import org.balanceservice.db.LogReader.Line;
import org.balanceservice.db.LogTurn;
import org.balanceservice.db.Pool;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Lease;
import org.balanceservice.freshness.Snapshot;
import org.balanceservice.redis.RedisCache;
import org.balanceservice.support.QuietLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Follows the log, and deletes from Redis each value that is older than a logged change. That lands
 * the deletes of a dead writer, of plain SQL, and those that Kafka never got.
 */
final class Sweeper {
  /** Short, so that a stopping instance need not wait for the end of a long backlog. */
  private static final Duration LONGEST_RUN = Duration.ofSeconds(3);

  private final RedisCache cache;
  private final Duration longestLife;
  private final Freshness freshness;
  private final LogReader<Instant> log;
  private final LogTurn turn;
  private final AtomicLong deleted = new AtomicLong();
  private final QuietLog failures = new QuietLog(LoggerFactory.getLogger(Sweeper.class));

  /** The times of the changes on the page that keeps failing. */
  private volatile List<Instant> owed = List.of();

  /** The fleet is known to have swept all that this lease's snapshot sees. */
  private @Nullable Lease sweptUpTo;

  Sweeper(RedisCache cache, Database database, Freshness freshness, Duration longestLife) {
    this.cache = cache;
    this.longestLife = longestLife;
    this.freshness = freshness;
    log = LogReader.ofTimes(database);
    turn = new LogTurn(database, "sweeper", endOfLog(database));
  }

  @Scheduled(fixedDelay = 1000)
  void sweep() {
    Lease lease = freshness.leaseNow();
    if (lease == null) {
      return;
    }
    try {
      if (isIdle(lease) || sweepInTurn(lease)) {
        sweptUpTo = lease;
        owed = List.of();
      }
    } catch (CompletionException e) {
      failures.warn("Redis deletes are overdue, and will be retried", e);
    }
  }

  /** While nothing is written, a run is this one query. */
  private boolean isIdle(Lease lease) {
    return sweptUpTo != null
        && sweptUpTo.timeline() == lease.timeline()
        && log.after(lease.timeline(), LogPlace.between(sweptUpTo.applied(), lease.applied()), 1)
            .isEmpty();
  }

  /** Returns whether it has come to the lease's snapshot. A page that fails comes again. */
  private boolean sweepInTurn(Lease lease) {
    LogPlace place = turn.take(lease.timeline()).orElse(null);
    if (place == null) {
      return false;
    }
    try {
      long deadline = System.nanoTime() + LONGEST_RUN.toNanos();
      place = place.towards(lease.applied());
      while (!place.isAtEnd() && System.nanoTime() - deadline < 0) {
        place = sweepPage(lease.timeline(), place);
        turn.save(lease.timeline(), place);
        place = place.towards(lease.applied());
      }
      return place.isAtEnd();
    } catch (LogTurn.Lost e) {
      return false;
    } finally {
      turn.release();
    }
  }

  private LogPlace sweepPage(long timeline, LogPlace place) {
    List<Line<Instant>> lines = log.after(timeline, place, LogReader.PAGE_SIZE);
    if (!lines.isEmpty()) {
      deleteOlderThan(timeline, lines);
    }
    if (lines.size() < LogReader.PAGE_SIZE) {
      return LogPlace.at(place.target());
    }
    Line<Instant> last = lines.get(lines.size() - 1);
    return place.past(last, last.version());
  }

  Retries.Status status() {
    List<Instant> times = owed;
    Instant now = Instant.now();
    Instant oldest = times.stream().min(Instant::compareTo).filter(now::isAfter).orElse(now);
    long seconds = Duration.between(oldest, now).toSeconds();
    return new Retries.Status("off", times.size(), seconds, deleted.get(), 0);
  }

  private void deleteOlderThan(long timeline, List<Line<Instant>> lines) {
    List<Change> changes =
        lines.stream()
            .filter(line -> AccountId.isValid(line.accountId()))
            .map(line -> new Change(new AccountId(line.accountId()), line.version()))
            .toList();
    try {
      deleted.addAndGet(cache.deleteOlder(timeline, changes).join());
      owed = List.of();
    } catch (CompletionException e) {
      // Values from before this have expired, so no outage leaves more than one life to catch up.
      Instant expired = Instant.now().minus(longestLife);
      owed = lines.stream().map(Line::content).filter(expired::isBefore).toList();
      if (!owed.isEmpty()) {
        throw e;
      }
    }
  }

  /** Before the first sweeper starts, Redis holds nothing. */
  private static Snapshot endOfLog(Database database) {
    return database
        .trip(Pool.CHORES)
        .list(
            "select coalesce(max(log_position), 0) + 1 from account_history",
            (row, n) -> new Snapshot(row.getLong(1), ImmutableSortedSet.of()))
        .get(0);
  }
}
