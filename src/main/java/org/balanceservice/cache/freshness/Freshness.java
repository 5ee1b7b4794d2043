package org.balanceservice.cache.freshness;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Whether this instance may answer from what it knows, and when an answer may be shown. */
public final class Freshness {
  /** The heartbeat tells it of each change first, and only then raises the floor. */
  public interface Observer {
    /**
     * A value changed, and so may now exist. The commit is not settled yet.
     *
     * @param ticket one that is safe to put on the line's state
     */
    void changed(FleetLog.Line line, long timeline, long ticket);

    /** Any value may have changed. */
    void reset();
  }

  private final Time time;
  private final Duration length;
  private final Observer observer;
  private final LongAdder lapses = new LongAdder();

  private volatile @Nullable Lease last;
  private volatile CompletableFuture<Void> nextBeat = new CompletableFuture<>();

  /** Set when waiting for a heartbeat has proved useless, so that reads don't pile up. */
  private volatile boolean failing = true;

  private volatile boolean stopped;
  private boolean lapsed;

  /** The noted time of the first lease after the machine was last suspended. */
  private volatile OptionalLong wokeAt = OptionalLong.empty();

  public Freshness(Time time, Duration length, Observer observer) {
    this.time = time;
    this.length = length;
    this.observer = observer;
  }

  /**
   * A lease that covers a read arriving now. Without one, the read waits for a heartbeat: sending
   * it to the database instead would turn a pause into an avalanche. The wait holds no thread.
   */
  public CompletableFuture<Lease> lease() {
    return awaitLease(time.nanos(), time.millis());
  }

  /** As {@link #lease}, but null where that would wait or refuse. */
  public @Nullable Lease leaseNow() {
    return covering(time.nanos(), time.millis());
  }

  /** For background work, which does not wait for a lease but tries again later. */
  public Lease requireLease() {
    Lease lease = leaseNow();
    if (lease == null) {
      throw noLease();
    }
    return lease;
  }

  /** The latest lease, also if it has run out. Its ticket is safe on a value read after now. */
  public Lease lastLease() {
    Lease lease = last;
    if (lease == null) {
      throw noLease();
    }
    return lease;
  }

  /** As {@link #lastLease}, but null where that would refuse. */
  public @Nullable Lease lastLeaseIfAny() {
    return last;
  }

  /** Lets long background work end when the instance stops. */
  public void checkRunning() {
    if (stopped) {
      throw Unavailable.Reason.OVERLOADED.because("The instance is stopping.");
    }
  }

  public boolean isHeld() {
    return leaseNow() != null;
  }

  /** Whether the monotonic clock has stood still since then, and so can't tell how long ago. */
  public boolean sleptSince(long nanos) {
    OptionalLong woke = wokeAt;
    return woke.isPresent() && nanos - woke.getAsLong() < 0;
  }

  /** How often a lease ran out before the next was granted. */
  public long lapses() {
    return lapses.sum();
  }

  Observer observer() {
    return observer;
  }

  void grant(Lease lease) {
    Lease previous = last;
    if (previous != null && lease.notedNanos() == previous.notedNanos()) {
      last = lease;
      return;
    }
    countLapse();
    if (previous != null && lease.followsSuspend(previous)) {
      wokeAt = OptionalLong.of(lease.notedNanos());
    }
    last = lease;
    failing = false;
    lapsed = false;
    wakeReaders();
  }

  void beatFailed() {
    countLapse();
    failing = true;
    wakeReaders();
  }

  /** The timeline has ended, and what was known of it may be lost, so not even max-stale has it. */
  void forget() {
    beatFailed();
    last = null;
    observer.reset();
  }

  /** Gives up the lease for good: a heartbeat that is still under way can't bring it back. */
  void stop() {
    stopped = true;
    wakeReaders();
  }

  boolean isStopped() {
    return stopped;
  }

  private CompletableFuture<Lease> awaitLease(long nanos, long millis) {
    CompletableFuture<Void> beat = nextBeat;
    Lease lease = covering(nanos, millis);
    if (lease != null) {
      return CompletableFuture.completedFuture(lease);
    } else if (failing || stopped) {
      return CompletableFuture.failedFuture(noLease());
    }
    return time.within(beat, nanos + length.toNanos())
        .thenCompose(
            inTime -> {
              if (!inTime) {
                failing = true;
              }
              // The beat may have begun long ago, so its lease is checked too.
              return awaitLease(nanos, millis);
            });
  }

  private @Nullable Lease covering(long nanos, long millis) {
    Lease lease = last;
    return lease != null && lease.covers(nanos, millis) && !stopped ? lease : null;
  }

  private void countLapse() {
    if (last != null && !lapsed && !isHeld()) {
      lapsed = true;
      lapses.increment();
    }
  }

  private void wakeReaders() {
    CompletableFuture<Void> beat = nextBeat;
    nextBeat = new CompletableFuture<>();
    beat.complete(null);
  }

  private static Unavailable noLease() {
    return Unavailable.Reason.NO_LEASE.because(
        "This instance has not heard from the database within its lease, so it can't vouch for any answer.");
  }
}
