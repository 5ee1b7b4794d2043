package org.balanceservice.cache;

import java.util.OptionalLong;
import org.balanceservice.cache.freshness.Lease;

/** One version of a value, or its absence, with what the freshness test needs to judge it. */
public final class Cached {
  private static final long NEVER = Long.MIN_VALUE;

  private final long version;
  private final byte[] body;
  private final long timeline;
  private final long expiresAt;
  private final long position;
  private volatile long ticket;
  private volatile long confirmedAt = NEVER;

  /**
   * A value that may be shown once the commit at its position is settled. Position 0 always is.
   *
   * @param ticket the ticket that the instance held before it read the value
   * @param expiresAt in milliseconds of the wall clock
   */
  public Cached(Source.Stored stored, long timeline, long ticket, long expiresAt) {
    this.version = stored.version();
    this.body = stored.body();
    this.position = stored.position();
    this.timeline = timeline;
    this.ticket = ticket;
    this.expiresAt = expiresAt;
  }

  public boolean exists() {
    return body.length > 0;
  }

  public long version() {
    return version;
  }

  /** Callers must not change it. */
  public byte[] body() {
    return body;
  }

  public long timeline() {
    return timeline;
  }

  public long ticket() {
    return ticket;
  }

  public long expiresAt() {
    return expiresAt;
  }

  long position() {
    return position;
  }

  /** When this instance last knew the value to be fresh, in monotonic nanoseconds, if ever. */
  OptionalLong confirmedAt() {
    long at = confirmedAt;
    return at == NEVER ? OptionalLong.empty() : OptionalLong.of(at);
  }

  /**
   * Records that the value was fresh under the lease. It needs no lock: whichever of two racing
   * readers writes a field last, the value was fresh for that ticket and at that time.
   */
  void confirm(Lease lease) {
    if (confirmedAt != lease.notedNanos()) {
      ticket = Math.max(ticket, lease.ticket());
      confirmedAt = lease.notedNanos();
    }
  }
}
