package org.balanceservice.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.OptionalLong;
import org.balanceservice.account.Refusal;
import org.balanceservice.freshness.Ledger.Member;
import org.balanceservice.service.Tier;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.balanceservice.simulation.Database;
import org.balanceservice.simulation.Node;
import org.balanceservice.simulation.Scripted;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MembershipTest extends Scripted {
  private final OptionalLong history = first.freshness.history();
  private final Roster watcher = new Roster(database.ledger(), first.host);

  @Test
  void aJoinerAdoptsTheFleetsLeaseAndUsesWhatRedisHolds() {
    first.read(ID);

    Node joiner = world.join(Node.Settings.of(LEASE.multipliedBy(5), OnWrite.UPDATE), first);

    assertThat(joiner.freshness.lease().length()).isEqualTo(LEASE);
    assertThat(joiner.read(ID).tier()).isEqualTo(Tier.REDIS);
  }

  @Test
  void memberRowsThatDoNotChangeProveNoRunningFleet() {
    first.read(ID);

    Node restored = world.join(Node.Settings.USUAL);

    assertThat(restored.freshness.history()).isNotEqualTo(history);
    assertThat(restored.read(ID).tier()).isEqualTo(Tier.DATABASE);
    assertThat(memberIds()).containsExactly(restored.freshness.member());
  }

  @Test
  void aRemovedMemberJoinsAgainUnderANewId() {
    long removed = first.freshness.member();
    watcher.look();
    world.advance(LEASE);
    watcher.look();
    assertThat(memberIds()).isEmpty();

    first.beat();
    assertHasNoLease(first);
    first.beat();

    assertThat(first.freshness.isHeld()).isTrue();
    assertThat(memberIds()).containsExactly(first.freshness.member()).doesNotContain(removed);
  }

  @Test
  void silenceIsCountedFromWhenTheLookReturned() {
    first.host.before(
        "members",
        () -> {
          world.advance(LEASE);
          first.beat();
        });

    first.roster.look();
    first.roster.look();

    assertThat(memberIds()).containsExactly(first.freshness.member());
  }

  @Test
  void aMemberThatRenewsJustBeforeItsRemovalStays() {
    first.roster.look();
    world.advance(LEASE);
    first.host.before("remove", first::beat);

    first.roster.look();

    assertThat(first.freshness.isHeld()).isTrue();
    assertThat(memberIds()).containsExactly(first.freshness.member());
  }

  /** With enough tickets drawn since, only the member row tells of the rewind. */
  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  void aRewoundDatabaseGetsANewHistoryEvenIfTheFirstTryFails(int ticketsDrawnSince) {
    Database backup = database.backUp();
    database.plainSql(ID);
    first.beat();
    assertThat(versionOn(first)).isOne();
    database.rewindTo(backup);
    drawTickets(ticketsDrawnSince);

    first.beat();
    assertHasNoLease(first);
    first.host.before("rename", () -> first.connection.cut(1));
    assertThatThrownBy(first::beat).isInstanceOf(Refusal.class);
    world.advance(MOMENT);
    drawTickets(100);
    database.ledger().leave(first.freshness.member());
    first.beat();
    first.beat();

    assertThat(first.freshness.history()).isNotEqualTo(history);
    assertThat(versionOn(first)).isZero();
  }

  private void drawTickets(int count) {
    for (int i = 0; i < count; i++) {
      database.ledger().nextTicket();
    }
  }

  private List<Long> memberIds() {
    return database.ledger().members().stream().map(Member::id).toList();
  }
}
