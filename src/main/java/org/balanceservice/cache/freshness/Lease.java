package org.balanceservice.cache.freshness;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The right to answer reads that arrive within the epoch's lease length of the noted time. Every
 * commit that {@code applied} sees, and every one from before {@code ticket} was drawn, is in the
 * floors or behind their horizon.
 */
public record Lease(Epoch epoch, Snapshot applied, long ticket, long notedNanos, long notedMillis) {
  /** The holder gives up this share of its lease, in case its clock runs slower than a writer's. */
  private static final int DRIFT_DIVISOR = 100;

  /** A smaller lead of the wall clock is taken for rounding or slew. */
  private static final Duration SHORTEST_SUSPEND = Duration.ofMillis(50);

  public long timeline() {
    return epoch.timeline();
  }

  /** The monotonic clock stops while a machine is suspended, so the wall clock counts too. */
  public long ageNanos(long nanos, long millis) {
    return Math.max(nanos - notedNanos, TimeUnit.MILLISECONDS.toNanos(millis - notedMillis));
  }

  boolean followsSuspend(Lease previous) {
    long counted = notedNanos - previous.notedNanos;
    return previous.ageNanos(notedNanos, notedMillis) - counted > SHORTEST_SUSPEND.toNanos();
  }

  boolean covers(long nanos, long millis) {
    long full = epoch.leaseLength().toNanos();
    return ageNanos(nanos, millis) < full - full / DRIFT_DIVISOR;
  }
}
