package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.balanceservice.cache.Tier;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Refusal;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** However the log is ordered, flooded or joined, a beat outdates the cached version 0. */
class FollowerTest extends Scripted {
  @BeforeEach
  void cacheTheAbsence() {
    assertThat(versionOn(first)).isZero();
    world.advance(MOMENT);
  }

  @Test
  void aLineRefreshesTheNearEntrySoAWriteCostsNoMiss() {
    database.plainSql(ID);

    first.beat();

    assertThat(versionOn(first)).isOne();
    assertThat(first.readCounts.loads.sum()).isOne();
  }

  @Test
  void aTransactionThatCommitsAfterALaterOneIsStillRead() {
    long slow = database.begin();
    database.plainSql(OTHER);
    first.beat();

    database.commit(slow, ID);
    first.beat();

    assertThat(versionOn(first)).isOne();
  }

  @Test
  void theHighestVersionWinsWhateverItsPosition() {
    long slow = database.begin();
    database.plainSql(ID);
    database.commit(slow, ID);

    first.beat();

    assertThat(versionOn(first)).isEqualTo(2);
  }

  @Test
  void aBeatThatFailsToReadItsLinesLeavesThemForTheNext() {
    database.plainSql(ID);
    first.host.before("lines", () -> first.heartbeatPool.cut(1));
    assertThatThrownBy(first::beat).isInstanceOf(Refusal.class);
    world.advance(MOMENT);

    first.beat();

    assertThat(versionOn(first)).isOne();
  }

  @Test
  void moreLinesThanOneBeatReadsAreTakenAsAReset() {
    flood(ID);

    first.beat();

    assertThat(first.read(ID).tier()).isEqualTo(Tier.DATABASE);
    assertThat(versionOn(first)).isOne();
  }

  @Test
  void aFlushOutdatesAValueWhoseVersionStayedTheSame() {
    database.plainSql(ID);
    first.beat();
    Shown before = first.read(ID);

    database.flush(List.of(ID));
    first.beat();

    assertThat(versionOn(first)).isOne();
    assertThat(first.read(ID).account()).isNotEqualTo(before.account());
  }

  @Test
  void aValueLoadedUnderALaterTicketJustBeforeASkippedCommitFallsBehindTheHorizon() {
    Node second = second();
    first.host.before(
        "view",
        () -> {
          second.beat();
          second.read(OTHER);
          world.advance(MOMENT);
          flood(OTHER);
        });

    renew(first);
    settleAll();

    assertThat(first.read(OTHER).account().version()).isOne();
  }

  @Test
  void loadsAreCachedStraightAfterAResetAndItIsTakenOnlyOnce() {
    first.log.flush(first.freshness.lastLease().timeline());
    first.beat();
    assertThat(first.read(ID).tier()).isEqualTo(Tier.DATABASE);

    renew(first);

    assertThat(first.read(ID).tier()).isEqualTo(Tier.NEAR);
  }

  @Test
  void aNewcomerStartsFromACheckpointAndUsesWhatRedisStillHoldsRightly() {
    first.read(OTHER);
    database.plainSql(ID);
    renew(first);

    Node newcomer = second();

    assertThat(newcomer.read(OTHER).tier()).isEqualTo(Tier.REDIS);
    assertThat(versionOn(newcomer)).isOne();
  }

  @Test
  void aNewcomerRefusesValuesFromBeforeItsCheckpoint() {
    flood(ID);
    renew(first);
    renew(first);

    assertThat(versionOn(second())).isOne();
  }

  @Test
  void aCheckpointsHorizonIsDrawnAfterItsSnapshot() {
    renew(first);
    first.read(OTHER);
    for (AccountId busy : List.of(OTHER, ID)) {
      for (int i = 0; i < Node.Settings.USUAL.maxLines() / 3; i++) {
        database.plainSql(busy);
      }
      first.beat();
      renew(first);
    }

    assertThat(second().read(OTHER).account().exists()).isTrue();
  }

  @Test
  void aCheckpointNeverFallsSoFarBackThatANewcomerMustReset() {
    for (int i = 0; i < 3 * Node.Settings.USUAL.maxLines(); i++) {
      database.plainSql(ID);
      renew(first);
    }
    first.read(OTHER);
    renew(first);

    assertThat(second().read(OTHER).tier()).isEqualTo(Tier.REDIS);
  }

  @Test
  void aCheckpointThatIsAheadOfAMemberSettlesNothing() {
    Node behind = second();
    flood(ID);
    first.beat();
    renew(first);
    Node newcomer = world.node(Node.Settings.USUAL);

    newcomer.beat();
    first.beat();
    var read = newcomer.ask(ID);
    world.advance(MOMENT);
    assertThat(read).isNotDone();

    behind.beat();
    world.advance(MOMENT);
    assertThat(read).isCompleted();
  }
}
