package org.balanceservice.cache.freshness;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.balanceservice.cache.freshness.FleetLog.Member;
import org.jspecify.annotations.Nullable;

/**
 * Decides when what this instance has applied is settled. Each beat that finds something opens a
 * round, which all who wait for those commits share. A wait holds no thread, and what follows it
 * runs on the heartbeat's or the messenger's thread, so it must not block.
 */
public final class Settlement {
  /** Why no instance can answer from before a commit any more. */
  public enum Outcome {
    CONFIRMED,
    WAITED_OUT
  }

  private record Round(
      Snapshot snapshot,
      Predicate<Snapshot> isConfirmedBy,
      long deadline,
      CompletableFuture<Outcome> outcome) {}

  private final Runnable nudge;
  private final Deque<Round> rounds = new ArrayDeque<>();

  /** The latest snapshot that each member has sent. */
  private final Map<Long, Snapshot> heard = new HashMap<>();

  private List<Member> others = List.of();
  private CompletableFuture<Outcome> nextBeat = new CompletableFuture<>();
  private boolean abandoned;
  private volatile Snapshot settled = Snapshot.EMPTY;

  Settlement(Runnable nudge) {
    this.nudge = nudge;
  }

  public boolean isSettled(long position) {
    return settled.sees(position);
  }

  /** Ends once the commit at this position is settled, or fails with {@link Unavailable}. */
  public CompletableFuture<Outcome> settle(long position) {
    synchronized (this) {
      if (isSettled(position)) {
        return CompletableFuture.completedFuture(Outcome.CONFIRMED);
      }
      for (Round round : rounds) {
        if (round.snapshot.sees(position)) {
          return round.outcome.copy();
        }
      }
    }
    return settle();
  }

  /**
   * Ends once all that has committed by now is settled, or fails with {@link Unavailable}. It takes
   * a beat that begins after this call, so it also proves that the timeline has not changed.
   */
  public CompletableFuture<Outcome> settle() {
    CompletableFuture<Outcome> outcome;
    synchronized (this) {
      outcome = nextBeat.copy();
    }
    nudge.run();
    return outcome;
  }

  /** Those who wait for the beat that begins now. The beat must end their wait or pass it on. */
  synchronized CompletableFuture<Outcome> beginBeat() {
    CompletableFuture<Outcome> waiters = nextBeat;
    if (!abandoned) {
      nextBeat = new CompletableFuture<>();
    }
    return waiters;
  }

  /**
   * Takes what a beat has applied.
   *
   * @param isConfirmedBy whether a snapshot sees all that the beat found; null if it found nothing
   * @param members the other members, read no earlier than the snapshot was taken
   * @param now a time after the snapshot was taken
   */
  void endBeat(
      Snapshot snapshot,
      @Nullable Predicate<Snapshot> isConfirmedBy,
      List<Member> members,
      long now,
      CompletableFuture<Outcome> waiters) {
    CompletableFuture<Outcome> outcome = CompletableFuture.completedFuture(Outcome.CONFIRMED);
    synchronized (this) {
      others = members;
      heard.keySet().retainAll(members.stream().map(Member::id).toList());
      if (abandoned) {
        outcome = nextBeat;
      } else if (isConfirmedBy != null) {
        long lease = members.stream().mapToLong(member -> member.lease().toNanos()).max().orElse(0);
        outcome = new CompletableFuture<>();
        rounds.add(new Round(snapshot, isConfirmedBy, now + lease, outcome));
      } else if (rounds.isEmpty()) {
        settled = snapshot;
      } else {
        outcome = rounds.getLast().outcome;
      }
    }
    var unused =
        outcome.whenComplete(
            (why, failure) -> {
              if (failure == null) {
                waiters.complete(why);
              } else {
                waiters.completeExceptionally(failure);
              }
            });
    advance(now);
  }

  void hear(long member, Snapshot applied, long now) {
    synchronized (this) {
      heard.merge(member, applied, (before, next) -> before.seesAllOf(next) ? before : next);
    }
    advance(now);
  }

  /** Ends the rounds that are confirmed or have lasted a lease. */
  void advance(long now) {
    List<Runnable> endings = new ArrayList<>();
    synchronized (this) {
      for (Round round = rounds.peek(); round != null; round = rounds.peek()) {
        boolean late = now - round.deadline >= 0;
        if (!late && !isConfirmed(round)) {
          break;
        }
        Round ended = rounds.remove();
        Outcome why = late && !others.isEmpty() ? Outcome.WAITED_OUT : Outcome.CONFIRMED;
        settled = ended.snapshot;
        endings.add(() -> ended.outcome.complete(why));
      }
    }
    endings.forEach(Runnable::run);
  }

  /** When the oldest open round will have lasted a lease. */
  synchronized OptionalLong deadline() {
    return rounds.isEmpty() ? OptionalLong.empty() : OptionalLong.of(rounds.getFirst().deadline);
  }

  /** Fails every wait, now and from now on. */
  void abandon() {
    List<CompletableFuture<Outcome>> waits = new ArrayList<>();
    synchronized (this) {
      abandoned = true;
      waits.add(nextBeat);
      rounds.forEach(round -> waits.add(round.outcome));
      rounds.clear();
    }
    waits.forEach(wait -> wait.completeExceptionally(unsettled()));
  }

  static Unavailable unsettled() {
    return Unavailable.Reason.UNSETTLED.because(
        "The database was lost before this answer was settled.");
  }

  private boolean isConfirmed(Round round) {
    for (Member member : others) {
      if (!round.isConfirmedBy.test(heard.getOrDefault(member.id(), Snapshot.EMPTY))
          && !round.isConfirmedBy.test(member.report().applied())) {
        return false;
      }
    }
    return true;
  }
}
