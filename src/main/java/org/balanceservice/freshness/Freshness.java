package org.balanceservice.freshness;

import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.jspecify.annotations.Nullable;

/** What this instance knows has changed, and for how long it may answer from that knowledge. */
public final class Freshness {
  /** Hears what the floors hear. */
  public interface Observer {
    /** The account changed, and so may now exist. */
    void changed(AccountId id);

    /** Any account may have changed. */
    void reset();
  }

  private final Time time;
  private final Observer observer;
  private final LongAdder lapses = new LongAdder();

  private volatile @Nullable Epoch epoch;
  private volatile @Nullable Lease held;
  private volatile @Nullable Lease last;
  private volatile CompletableFuture<Void> nextBeat = new CompletableFuture<>();

  /** Set when waiting for a heartbeat has proved useless, so that reads don't pile up. */
  private volatile boolean failing;

  private volatile boolean stopped;
  private boolean lapsed;

  /** The noted time of the first lease after the machine was last suspended. */
  private volatile OptionalLong wokeAt = OptionalLong.empty();

  public Freshness(Time time, Observer observer) {
    this.time = time;
    this.observer = observer;
  }

  /**
   * A lease that covers a read arriving now. Without one, the read waits for a heartbeat: sending
   * it to the database instead would turn a pause into an avalanche.
   */
  public Lease lease() {
    long nanos = time.nanos();
    long millis = time.millis();
    while (true) {
      CompletableFuture<Void> beat = nextBeat;
      Lease lease = held;
      if (lease != null && lease.covers(nanos, millis)) {
        return lease;
      }
      Epoch current = epoch;
      if (failing || stopped || current == null) {
        throw noLease();
      }
      // The heartbeat that ends this wait may have begun long ago, so the loop checks again.
      if (!time.await(beat, nanos + current.lease.toNanos())) {
        failing = true;
      }
    }
  }

  /**
   * The latest lease, also if it has run out. Its ticket is safe to put on a value read after now.
   */
  public Lease lastLease() {
    Lease lease = last;
    if (lease == null) {
      throw noLease();
    }
    return lease;
  }

  public boolean isHeld() {
    Lease lease = held;
    return lease != null && lease.covers(time.nanos(), time.millis());
  }

  /**
   * Whether the monotonic clock has stood still since then, and so can't tell how long ago it was.
   */
  public boolean sleptSince(long nanos) {
    OptionalLong woke = wokeAt;
    return woke.isPresent() && nanos - woke.getAsLong() < 0;
  }

  /** How often a lease ran out before the next was granted. */
  public long lapses() {
    return lapses.sum();
  }

  /** This instance's current member id, or 0. */
  public long member() {
    Epoch current = epoch;
    return current == null ? Epoch.NO_MEMBER : current.member;
  }

  public OptionalLong history() {
    Epoch current = epoch;
    return current == null ? OptionalLong.empty() : OptionalLong.of(current.history);
  }

  @Nullable Epoch epoch() {
    return epoch;
  }

  void begin(Epoch next) {
    epoch = next;
    observer.reset();
  }

  void apply(Epoch to, Change change) {
    observer.changed(change.id());
    to.floors.raise(change);
  }

  void reset(Epoch of, long horizon) {
    of.floors.raiseHorizon(horizon);
    observer.reset();
  }

  void grant(Lease lease) {
    countLapse();
    Lease previous = last;
    if (previous != null && lease.followsSuspend(previous)) {
      wokeAt = OptionalLong.of(lease.notedNanos());
    }
    synchronized (this) {
      if (!stopped) {
        last = lease;
        held = lease;
        failing = false;
        lapsed = false;
      }
    }
    wakeReaders();
  }

  void beatFailed() {
    countLapse();
    failing = true;
    wakeReaders();
  }

  void revoke() {
    held = null;
  }

  /** Gives up the lease for good: a heartbeat that is still under way can't bring it back. */
  void stop() {
    synchronized (this) {
      stopped = true;
      held = null;
    }
    wakeReaders();
  }

  boolean isStopped() {
    return stopped;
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

  private static Refusal noLease() {
    return Problem.NO_LEASE.because(
        "This instance has not heard from the database within its lease, so it can't vouch for any balance.");
  }
}
