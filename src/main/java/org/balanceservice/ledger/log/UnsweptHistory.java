package org.balanceservice.ledger.log;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.invalidation.ChangeLog;
import org.balanceservice.cache.invalidation.ChangeLog.Entry;
import org.balanceservice.cache.redis.RedisConfigured;
import org.balanceservice.db.Pool;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.ledger.rules.AccountId;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Conditional;
import org.springframework.stereotype.Component;

/** The history as the sweeper reads it: by one instance at a time, from a place that all share. */
@Component
@Conditional(RedisConfigured.class)
final class UnsweptHistory implements ChangeLog {
  /** Short, so that a stopping instance need not wait for the end of a long backlog. */
  private static final Duration LONGEST_RUN = Duration.ofSeconds(3);

  private static final String READER = "sweeper";

  private final LogReader log;
  private final LogTurns turns;
  private final PoolRouter router;

  /** The fleet is known to have swept all that this lease's snapshot sees. */
  private @Nullable Lease sweptUpTo;

  UnsweptHistory(LogReader log, LogTurns turns, PoolRouter router) {
    this.log = log;
    this.turns = turns;
    this.router = router;
    // Before the first sweeper starts, Redis holds nothing.
    turns.register(READER, log.end());
  }

  @Override
  public boolean drain(Lease lease, Consumer<List<Entry>> sweep) {
    boolean drained =
        router.on(
            Pool.BACKGROUND, lease.timeline(), () -> isIdle(lease) || drainInTurn(lease, sweep));
    if (drained) {
      sweptUpTo = lease;
    }
    return drained;
  }

  /** While nothing is written, a run is this one query. */
  private boolean isIdle(Lease lease) {
    return sweptUpTo != null
        && sweptUpTo.timeline() == lease.timeline()
        && log.after(LogPlace.between(sweptUpTo.applied(), lease.applied()), 1).isEmpty();
  }

  private boolean drainInTurn(Lease lease, Consumer<List<Entry>> sweep) {
    LogPlace place = turns.take(READER).orElse(null);
    if (place == null) {
      return false;
    }
    try {
      long deadline = System.nanoTime() + LONGEST_RUN.toNanos();
      place = place.towards(lease.applied());
      while (!place.isAtEnd() && System.nanoTime() - deadline < 0) {
        place = drainPage(place, sweep);
        turns.save(READER, place, () -> {});
        place = place.towards(lease.applied());
      }
      return place.isAtEnd();
    } catch (LogTurns.Lost e) {
      return false;
    } finally {
      turns.release(READER);
    }
  }

  private LogPlace drainPage(LogPlace place, Consumer<List<Entry>> sweep) {
    List<LogReader.LineKey> lines = log.after(place, LogReader.PAGE_SIZE);
    if (!lines.isEmpty()) {
      sweep.accept(
          lines.stream()
              .filter(line -> AccountId.isValid(line.accountId()))
              .map(line -> new Entry(new Change(line.accountId(), line.version()), line.time()))
              .toList());
    }
    if (lines.size() < LogReader.PAGE_SIZE) {
      return LogPlace.at(place.target());
    }
    LogReader.LineKey last = lines.get(lines.size() - 1);
    return place.past(last, last.version());
  }
}
