package org.balanceservice.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.balanceservice.account.AccountId;
import org.balanceservice.service.Tier;
import org.balanceservice.simulation.Node;
import org.balanceservice.simulation.Scripted;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** However the log is stamped, pruned or flooded, a beat outdates the cached version 0. */
class ChangeLogTest extends Scripted {
  private static final AccountId OTHER = new AccountId("other");

  @BeforeEach
  void cacheTheAbsence() {
    assertThat(versionOn(first)).isZero();
  }

  @Test
  void aRowThatCommitsAfterAReadersLookGetsNoTicketBelowItsCursor() {
    database.plainSql(OTHER);
    first.host.after(
        "nextTicket",
        () -> {
          first.beat();
          database.plainSql(ID);
        });

    first.upkeep.stamp();
    first.beat();

    assertThat(versionOn(first)).isOne();
  }

  @Test
  void aPruneThatTakesRowsFromUnderTheReadHasLeftItsMark() {
    database.plainSql(ID);
    first.upkeep.stamp();
    first.host.before("entriesAfter", () -> first.upkeep.prune(Duration.ZERO));

    first.beat();

    assertThat(versionOn(first)).isOne();
  }

  @Test
  void thePruneMarkGoesFirstSoNoGapIsHidden() {
    database.plainSql(ID);
    first.upkeep.stamp();
    first.host.after("deleteThrough", first::beat);

    first.upkeep.prune(Duration.ZERO);

    assertThat(versionOn(first)).isOne();
  }

  @Test
  void moreRowsThanOneBeatReadsAreTakenAsAReset() {
    for (int i = 0; i <= Node.Settings.USUAL.maxEntries(); i++) {
      database.plainSql(OTHER);
    }
    database.plainSql(ID);

    first.beat();

    assertThat(versionOn(first)).isOne();
  }

  @Test
  void aValueLoadedJustBeforeABulkCommitFallsBehindTheHorizon() {
    Node second = second();
    database.plainSql(ID);
    first.host.before(
        "entriesAfter",
        () -> {
          second.beat();
          assertThat(versionOn(second)).isOne();
          world.advance(MOMENT);
          database.bulkChange(List.of(ID));
        });

    first.beat();

    assertThat(versionOn(first)).isEqualTo(2);
  }

  @Test
  void loadsAreCachedStraightAfterAResetAndItIsTakenOnlyOnce() {
    database.bulkChange(List.of(ID));
    first.beat();
    assertThat(first.read(ID).tier()).isEqualTo(Tier.DATABASE);

    first.beat();

    assertThat(first.read(ID).tier()).isEqualTo(Tier.NEAR);
  }
}
