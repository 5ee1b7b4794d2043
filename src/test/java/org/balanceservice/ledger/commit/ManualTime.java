package org.balanceservice.ledger.commit;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.freshness.Time;

/** A clock that moves only when a test moves it. */
final class ManualTime implements Time {
  /** How often a thread would have had to wait. */
  int waits;

  private long nanos;

  void pass(Duration duration) {
    nanos += duration.toNanos();
  }

  @Override
  public long nanos() {
    return nanos;
  }

  @Override
  public long millis() {
    return nanos / 1_000_000;
  }

  @Override
  public boolean await(CompletableFuture<?> event, long deadline) {
    waits += event.isDone() ? 0 : 1;
    return event.isDone();
  }
}
