package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.Tier;
import org.balanceservice.cache.freshness.FleetLog.Member;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.junit.jupiter.api.Test;

class MembershipTest extends Scripted {
  private static final Duration LONG_LEASE = LEASE.multipliedBy(5);

  private final long timeline = first.freshness.lastLease().timeline();

  @Test
  void eachMemberKeepsItsOwnLeaseAndIsRemovedOnlyAfterIt() {
    Node slow = join(Node.Settings.of(LONG_LEASE, OnWrite.UPDATE));
    first.keepBeating();

    world.advance(LONG_LEASE.minus(RENEWAL));
    assertThat(slow.freshness.isHeld()).isTrue();
    assertThat(memberIds()).contains(slow.heartbeat.member());

    world.advance(LEASE);
    assertThat(memberIds()).containsExactly(first.heartbeat.member());
  }

  @Test
  void aRemovedMemberJoinsAgainUnderANewIdAndReadsWhatItMissed() {
    Node second = second();
    assertThat(versionOn(second)).isZero();
    long removed = second.heartbeat.member();
    world.advance(LEASE);
    first.beat();
    assertThat(memberIds()).doesNotContain(removed);
    database.plainSql(ID);

    second.beat();
    settleAll();

    assertThat(memberIds()).contains(second.heartbeat.member()).doesNotContain(removed);
    assertThat(versionOn(second)).isOne();
  }

  @Test
  void silenceIsCountedFromWhenTheViewReturned() {
    Node second = second();
    first.host.before(
        "view",
        () -> {
          world.advance(LEASE.minus(RENEWAL));
          second.beat();
        });
    first.beat();

    renew(first);

    assertThat(memberIds()).hasSize(2);
  }

  @Test
  void aMemberThatRenewsJustBeforeItsRemovalStays() {
    Node second = second();
    long member = second.heartbeat.member();
    world.advance(LEASE);
    first.host.before("remove", second::beat);

    first.beat();

    assertThat(second.freshness.isHeld()).isTrue();
    assertThat(memberIds()).contains(member);
  }

  @Test
  void aFailoverThatLostACommitLeavesNoCacheWithIt() {
    database.plainSql(ID);
    first.beat();
    assertThat(versionOn(first)).isOne();
    world.advance(MOMENT);
    world.failOver(1);

    first.beat();
    assertHasNoLease(first);
    first.beat();

    assertThat(first.freshness.lastLease().timeline()).isNotEqualTo(timeline);
    assertThat(first.read(ID).tier()).isEqualTo(Tier.DATABASE);
    assertThat(versionOn(first)).isZero();
  }

  @Test
  void aNewTimelineServesNothingUntilTheLongestLeaseOfTheOldHasRunOut() {
    Node slow = join(Node.Settings.of(LONG_LEASE, OnWrite.UPDATE));
    world.failOver(0);
    first.keepBeating();

    world.advance(LONG_LEASE.minus(RENEWAL));
    assertThat(slow.freshness.isHeld()).isTrue();
    assertThat(first.freshness.isHeld()).isFalse();

    world.advance(RENEWAL.plus(MOMENT));
    assertThat(slow.freshness.isHeld()).isFalse();
    assertThat(first.freshness.isHeld()).isTrue();
  }

  @Test
  void aCommitOnTheOldTimelineIsNotAcknowledgedOnTheNew() {
    CompletableFuture<?> write = first.write(ID);
    world.failOver(1);

    first.beat();
    world.advance(MOMENT);

    assertUnavailable(write);
  }

  @Test
  void aRoundThatIsOpenAtAFailoverFails() {
    second();
    CompletableFuture<?> write = first.write(ID);
    first.beat();
    world.failOver(1);

    first.beat();
    world.advance(MOMENT);

    assertUnavailable(write);
  }

  private List<Long> memberIds() {
    return first.rows().stream().map(Member::id).toList();
  }
}
