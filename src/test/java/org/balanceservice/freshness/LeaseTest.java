package org.balanceservice.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.balanceservice.account.Refusal;
import org.balanceservice.simulation.Scripted;
import org.junit.jupiter.api.Test;

class LeaseTest extends Scripted {
  @Test
  void aLeaseRunsFromTheNotedTimeHoweverSlowTheBeat() {
    first.host.after("entriesAfter", () -> world.advance(LEASE));

    first.beat();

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
    first.host.before("await", first::beat);

    assertThat(versionOn(first)).isZero();
    assertThat(first.freshness.lapses()).isOne();
  }

  @Test
  void aBeatThatBeganLongAgoDoesNotEndTheWait() {
    Lease old = first.freshness.lease();
    world.advance(LEASE);
    first.host.before("await", () -> first.freshness.grant(old));

    assertHasNoLease(first);
  }

  @Test
  void readsDoNotPileUpAfterAFailedBeat() {
    world.advance(LEASE);
    first.connection.cut(LEASE.toNanos());
    assertThatThrownBy(first::beat).isInstanceOf(Refusal.class);
    long arrival = first.host.nanos();

    assertHasNoLease(first);
    assertThat(first.host.nanos()).isEqualTo(arrival);
  }

  @Test
  void aBeatThatIsUnderWayCannotBringBackAStoppedLease() {
    first.host.after("entriesAfter", first.heartbeat::stop);

    first.beat();

    assertHasNoLease(first);
  }

  @Test
  void theLeaseIsGivenUpBeforeTheRowIsDeleted() {
    first.host.before("leave", () -> assertHasNoLease(first));

    first.heartbeat.stop();

    assertThat(database.ledger().members()).isEmpty();
  }
}
