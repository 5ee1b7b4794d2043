package org.balanceservice.ledger.accounts;

import com.google.common.collect.ImmutableSortedSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.balanceservice.account.AccountId;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.cache.invalidation.ChangeLog;
import org.balanceservice.cache.redis.RedisConfigured;
import org.balanceservice.db.Database;
import org.balanceservice.db.LogPlace;
import org.balanceservice.db.LogReader;
import org.balanceservice.db.LogReader.Line;
import org.balanceservice.db.LogTurn;
import org.balanceservice.db.Pool;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Conditional;
import org.springframework.stereotype.Component;

/** The history as the sweeper reads it: by one instance at a time, from a place that all share. */
@Component
@Conditional(RedisConfigured.class)
@DependsOnDatabaseInitialization
final class UnsweptHistory implements ChangeLog {
  /** Short, so that a stopping instance need not wait for the end of a long backlog. */
  private static final Duration LONGEST_RUN = Duration.ofSeconds(3);

  private final LogReader<Instant> log;
  private final LogTurn turn;

  /** The fleet is known to have swept all that this lease's snapshot sees. */
  private @Nullable Lease sweptUpTo;

  UnsweptHistory(Database database) {
    log = LogReader.ofTimes(database);
    turn = new LogTurn(database, "sweeper", endOfLog(database));
  }

  @Override
  public boolean drain(Lease lease, Consumer<List<Entry>> sweep) {
    boolean drained = isIdle(lease) || drainInTurn(lease, sweep);
    if (drained) {
      sweptUpTo = lease;
    }
    return drained;
  }

  /** While nothing is written, a run is this one query. */
  private boolean isIdle(Lease lease) {
    return sweptUpTo != null
        && sweptUpTo.timeline() == lease.timeline()
        && log.after(lease.timeline(), LogPlace.between(sweptUpTo.applied(), lease.applied()), 1)
            .isEmpty();
  }

  private boolean drainInTurn(Lease lease, Consumer<List<Entry>> sweep) {
    LogPlace place = turn.take(lease.timeline()).orElse(null);
    if (place == null) {
      return false;
    }
    try {
      long deadline = System.nanoTime() + LONGEST_RUN.toNanos();
      place = place.towards(lease.applied());
      while (!place.isAtEnd() && System.nanoTime() - deadline < 0) {
        place = drainPage(lease.timeline(), place, sweep);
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

  private LogPlace drainPage(long timeline, LogPlace place, Consumer<List<Entry>> sweep) {
    List<Line<Instant>> lines = log.after(timeline, place, LogReader.PAGE_SIZE);
    if (!lines.isEmpty()) {
      sweep.accept(
          lines.stream()
              .filter(line -> AccountId.isValid(line.accountId()))
              .map(line -> new Entry(new Change(line.accountId(), line.version()), line.content()))
              .toList());
    }
    if (lines.size() < LogReader.PAGE_SIZE) {
      return LogPlace.at(place.target());
    }
    Line<Instant> last = lines.get(lines.size() - 1);
    return place.past(last, last.version());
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
