package org.balanceservice.freshness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.balanceservice.account.Change;
import org.balanceservice.freshness.Ledger.Member;
import org.balanceservice.freshness.Messenger.Notice;

/** Decides when a committed change may be reported, and confirms other instances' changes. */
public final class Acknowledger implements Messenger.Listener {
  /** Why no instance can answer with an older version any more. */
  public enum Outcome {
    CONFIRMED,
    WAITED_OUT
  }

  private record Wait(Set<Long> unconfirmed, CompletableFuture<Outcome> outcome) {}

  private final Freshness freshness;
  private final Ledger ledger;
  private final Messenger messenger;
  private final Time time;
  private final AtomicLong numbers = new AtomicLong();
  private final Map<Long, Wait> waits = new ConcurrentHashMap<>();

  public Acknowledger(Freshness freshness, Ledger ledger, Messenger messenger, Time time) {
    this.freshness = freshness;
    this.ledger = ledger;
    this.messenger = messenger;
    this.time = time;
  }

  /**
   * Call this after the changes were seen committed. It blocks for one look at the member list, and
   * throws if that fails. The wait that follows holds no thread.
   */
  public CompletableFuture<Outcome> acknowledge(List<Change> changes) {
    if (changes.isEmpty()) {
      return CompletableFuture.completedFuture(Outcome.CONFIRMED);
    }
    long committed = time.nanos();
    Epoch epoch = Objects.requireNonNull(freshness.epoch(), "writes need a first lease");
    changes.forEach(change -> freshness.apply(epoch, change));
    // A list from before the commit would miss a member that joined, and read the log, in between.
    List<Member> others = new ArrayList<>(ledger.members());
    others.removeIf(member -> member.id() == epoch.member);
    if (others.isEmpty()) {
      return CompletableFuture.completedFuture(Outcome.CONFIRMED);
    }
    Wait wait = new Wait(ConcurrentHashMap.newKeySet(), new CompletableFuture<>());
    others.forEach(member -> wait.unconfirmed.add(member.id()));
    long number = numbers.incrementAndGet();
    waits.put(number, wait);
    time.completeAt(
        committed + Roster.longestLease(others).toNanos(), wait.outcome, Outcome.WAITED_OUT);
    messenger.announce(new Notice(epoch.history, number, changes));
    return wait.outcome.whenComplete((outcome, failure) -> waits.remove(number));
  }

  /**
   * Acknowledges whatever has committed by now, resets too, by outlasting every lease that began
   * before. It blocks for one look at the member list.
   */
  public CompletableFuture<Outcome> waitOut() {
    long committed = time.nanos();
    CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    time.completeAt(
        committed + Roster.longestLease(ledger.members()).toNanos(), outcome, Outcome.WAITED_OUT);
    return outcome;
  }

  @Override
  public OptionalLong onNotice(Notice notice) {
    Epoch epoch = freshness.epoch();
    if (epoch == null || epoch.history != notice.history() || epoch.floors.isOverfull()) {
      return OptionalLong.empty();
    }
    notice.changes().forEach(change -> freshness.apply(epoch, change));
    return OptionalLong.of(epoch.member);
  }

  @Override
  public void onConfirmation(long number, long member) {
    Wait wait = waits.get(number);
    if (wait != null && wait.unconfirmed.remove(member) && wait.unconfirmed.isEmpty()) {
      wait.outcome.complete(Outcome.CONFIRMED);
    }
  }
}
