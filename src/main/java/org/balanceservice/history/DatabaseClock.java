package org.balanceservice.history;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.balanceservice.account.Problem;
import org.balanceservice.db.Database;
import org.balanceservice.db.LoadLimit;
import org.balanceservice.db.Pool;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.stereotype.Component;

/** The clock that dates history. Only it can tell whether a change may still get a given time. */
@Component
final class DatabaseClock {
  /** How far a caller's clock may run ahead of this one. */
  static final Duration TOLERANCE = Duration.ofSeconds(2);

  private final Database database;
  private final LoadLimit loads;

  /** A request that has waited goes on in a thread of its own, since its queries block. */
  private final Executor afterWaiting = new SimpleAsyncTaskExecutor("as-of-");

  DatabaseClock(Database database, LoadLimit loads) {
    this.database = database;
    this.loads = loads;
  }

  Instant now() {
    return loads.read(
        () ->
            database
                .trip(Pool.LOADS)
                .list(
                    "select current_timestamp",
                    (row, n) -> row.getObject(1, OffsetDateTime.class).toInstant())
                .get(0));
  }

  /**
   * Ends once the time is past, and holds neither a thread nor a connection until then. Refuses a
   * time that is further ahead than the tolerance.
   */
  CompletableFuture<Instant> whenPast(Instant time) {
    Instant now = now();
    Duration ahead = Duration.between(now, time);
    if (ahead.isNegative()) {
      return CompletableFuture.completedFuture(time);
    } else if (ahead.compareTo(TOLERANCE) > 0) {
      throw Problem.INVALID_PARAMETER.because(
          "%s is in the future, so the balance at that time is not known yet. The database's clock says %s."
              .formatted(time, now));
    }
    Executor later =
        CompletableFuture.delayedExecutor(
            ahead.toMillis() + 1, TimeUnit.MILLISECONDS, afterWaiting);
    return CompletableFuture.completedFuture(time).thenComposeAsync(this::whenPast, later);
  }
}
