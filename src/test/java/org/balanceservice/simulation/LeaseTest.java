package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.balanceservice.ledger.rules.Refusal;
import org.junit.jupiter.api.Test;

class LeaseTest extends Scripted {
  @Test
  void aLeaseRunsFromTheNotedTimeHoweverSlowTheBeat() {
    first.host.after("view", () -> world.advance(LEASE));

    renew(first);

    assertHasNoLease(first);
  }

  @Test
  void aBeatThatWasOnlyNudgedLengthensNoLease() {
    world.advance(RENEWAL.dividedBy(2));
    first.beat();

    world.advance(LEASE.minus(RENEWAL.dividedBy(2)));

    assertHasNoLease(first);
  }

  @Test
  void theHolderGivesUpAHundredthInCaseItsClockIsSlow() {
    world.advance(LEASE.multipliedBy(98).dividedBy(100));
    assertThat(first.freshness.isHeld()).isTrue();

    world.advance(LEASE.dividedBy(100));
    assertThat(first.freshness.isHeld()).isFalse();
  }

  @Test
  void theWallClockEndsALeaseDuringASuspend() {
    first.host.suspend(LEASE.toNanos());
    world.advance(LEASE);

    assertHasNoLease(first);
  }

  @Test
  void aReadWithoutALeaseWaitsForTheNextBeat() {
    world.advance(LEASE);
    var read = first.ask(ID);
    assertThat(read).isNotDone();

    first.beat();
    world.advance(MOMENT);

    assertThat(read).isCompleted();
    assertThat(first.freshness.lapses()).isOne();
  }

  @Test
  void aBeatThatBeganLongAgoDoesNotEndTheWait() {
    var read = new AtomicReference<CompletableFuture<List<Shown>>>();
    first.host.after(
        "view",
        () -> {
          world.advance(LEASE);
          read.set(first.ask(ID));
        });

    renew(first);
    world.advance(MOMENT);
    assertThat(read.get()).isNotDone();

    first.beat();
    world.advance(MOMENT);
    assertThat(read.get()).isCompleted();
  }

  @Test
  void readsDoNotPileUpAfterAFailedBeat() {
    world.advance(LEASE);
    first.heartbeatPool.cut(LEASE.toNanos());
    assertThatThrownBy(first::beat).isInstanceOf(Refusal.class);
    long arrival = first.host.nanos();

    assertHasNoLease(first);
    assertThat(first.host.nanos()).isEqualTo(arrival);
  }

  @Test
  void aBeatThatIsUnderWayCannotBringBackAStoppedLease() {
    first.host.after("view", first.heartbeat::stop);

    renew(first);

    assertHasNoLease(first);
  }

  @Test
  void theLeaseIsGivenUpBeforeTheRowIsDeleted() {
    first.heartbeat.stop();
    assertHasNoLease(first);
    assertThat(first.rows()).hasSize(1);

    first.heartbeat.leave();

    assertThat(first.rows()).isEmpty();
  }
}
