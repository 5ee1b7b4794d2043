package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Refusal;
import org.balanceservice.service.Reading;
import org.balanceservice.service.Tier;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.junit.jupiter.api.Test;

/** The races that the read path and the write path close, each played by hand. */
class ReadRacesTest extends Scripted {
  private static final AccountId OTHER = new AccountId("other");
  private static final Duration SLOW_LOAD = Duration.ofMillis(100);

  @Test
  void concurrentMissesShareOneLoad() {
    var unused = beginSlowLoad(first, ID);

    assertThat(first.read(ID).tier()).isEqualTo(Tier.DATABASE);
    assertThat(first.tally.loads.sum()).isOne();
  }

  @Test
  void aReadThatJoinsALoadFromBeforeTheWriteLoadsAgain() {
    CompletableFuture<List<Reading>> early = beginSlowLoad(first, ID);
    CompletableFuture<?> write = first.write(ID);
    world.advance(MOMENT);
    assertThat(write).isCompleted();

    assertThat(versionOn(first)).isOne();
    assertThat(early.getNow(null).get(0).balance().version()).isZero();
  }

  @Test
  void aFlightThatStartsAfterAnotherHasLandedLooksAgain() {
    var outdated = beginSlowLoad(first, ID);
    first.host.after("load", () -> world.advance(SLOW_LOAD.multipliedBy(2)));
    var slower = begin(first, OTHER);
    var unused = first.write(ID);
    CompletableFuture<List<Reading>> batch = begin(first, ID, OTHER);
    world.advance(SLOW_LOAD);
    assertThat(outdated).isCompleted();
    assertThat(slower).isNotDone();
    assertThat(first.read(ID).tier()).isEqualTo(Tier.DATABASE);

    world.advance(SLOW_LOAD);

    assertThat(batch.getNow(null).get(0).tier()).isEqualTo(Tier.NEAR);
    assertThat(first.tally.loads.sum()).isEqualTo(3);
  }

  @Test
  void concurrentMissesShareOneLookInRedis() {
    putInRedisOnly(ID);
    AtomicBoolean askedAgain = new AtomicBoolean();
    first.host.after("get", () -> world.advance(SLOW_LOAD));
    var unused = begin(first, ID);
    first.host.before("get", () -> askedAgain.set(true));

    assertThat(first.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(askedAgain).isFalse();
  }

  @Test
  void aReadOfAnIdInRedisDoesNotWaitForTheRestOfTheBatchThatItJoined() {
    putInRedisOnly(ID);
    first.host.after("get", () -> world.advance(MOMENT.multipliedBy(10)));
    first.host.after("load", () -> world.advance(SLOW_LOAD));
    CompletableFuture<List<Reading>> batch = begin(first, ID, OTHER);

    assertThat(first.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(batch).isNotDone();
  }

  @Test
  void aReadOfAnIdInRedisDoesNotWaitForItsRefresh() {
    long expiresAt = first.read(ID).value().expiresAt();
    world.advance(Duration.ofMillis(expiresAt - first.host.millis()).minusSeconds(10));
    first.beat();
    first.read(ID);
    first.host.after("load", () -> world.advance(SLOW_LOAD));
    first.host.start("refresh", 0, first.refresher::refresh);
    world.advance(MOMENT);
    first.tiers.near().clear();

    assertThat(first.read(ID).tier()).isEqualTo(Tier.REDIS);
    world.advance(SLOW_LOAD);
    assertThat(first.tally.loads.sum()).isEqualTo(2);
  }

  @Test
  void aBatchLoadsItsOwnIdsBeforeItWaitsForAnothers() {
    var unused = beginSlowLoad(first, ID);

    CompletableFuture<List<Reading>> batch = begin(first, ID, OTHER);

    assertThat(batch).isNotDone();
    assertThat(first.read(OTHER).tier()).isEqualTo(Tier.NEAR);
  }

  @Test
  void anInstanceThatIsRefusedTheFleetLockFindsTheValueInRedis() {
    Node second = second();
    first.roster.look();
    second.roster.look();
    var unused = beginSlowLoad(first, ID);

    assertThat(second.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(second.tally.lockWaits.sum()).isOne();
    assertThat(second.tally.loads.sum()).isZero();
  }

  @Test
  void theNextHolderOfTheFleetLockFindsTheValueInRedis() {
    Node second = second();
    first.roster.look();
    second.roster.look();
    second.host.before(
        "tryLock",
        () -> {
          first.read(ID);
          world.advance(MOMENT);
        });

    assertThat(second.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(second.tally.lockWaits.sum()).isZero();
    assertThat(second.tally.loads.sum()).isZero();
  }

  @Test
  void aWriteThatArrivesDuringAReadDoesNotRaiseItsBar() {
    putInRedisOnly(ID);
    first.host.before(
        "get", () -> first.acknowledger.acknowledge(List.of(database.plainSql(ID))).join());

    assertThat(first.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(versionOn(first)).isOne();
  }

  @Test
  void aBusyEntryStaysAheadOfTheHorizonAndAnIdleOneDoesNot() {
    first.read(OTHER);
    first.read(ID);
    for (int beat = 0; beat < 8; beat++) {
      for (int i = 0; i < 30; i++) {
        first.acknowledger.acknowledge(List.of(database.plainSql(new AccountId("a" + i)))).join();
      }
      forgetLog();
      world.advance(MOMENT);
      first.beat();
      assertThat(first.read(ID).tier()).isEqualTo(Tier.NEAR);
    }

    assertThat(first.read(OTHER).tier()).isEqualTo(Tier.DATABASE);
  }

  @Test
  void aWrittenValueCarriesTheTicketFromBeforeItsTransaction() {
    Node writer = world.join(Node.Settings.of(LEASE, OnWrite.UPDATE), first);
    writer.host.after(
        "commit",
        () -> {
          database.bulkChange(List.of(ID));
          writer.beat();
        });

    var unused = writer.write(ID);

    assertThat(versionOn(writer)).isEqualTo(2);
  }

  @Test
  void anOutdatedValueIsServedWithItsAgeOnlyIfTheCallerAllowsIt() {
    outdateAndCutOff(() -> world.advance(Duration.ofMillis(5500)));

    assertThat(readStale(6).ageSeconds()).hasValue(6);
    assertThatThrownBy(() -> readStale(5)).isInstanceOf(Refusal.class);
  }

  @Test
  void aSuspendDoesNotMakeAnOutdatedValueLookYoung() {
    Duration night = Duration.ofHours(8);
    outdateAndCutOff(
        () -> {
          first.host.suspend(night.toNanos());
          world.advance(night.plus(MOMENT));
        });

    assertThatThrownBy(() -> readStale(60)).isInstanceOf(Refusal.class);
  }

  private void putInRedisOnly(AccountId id) {
    first.read(id);
    world.advance(MOMENT);
    first.tiers.near().clear();
  }

  private void outdateAndCutOff(Runnable meanwhile) {
    first.read(ID);
    world.advance(MOMENT);
    database.plainSql(ID);
    meanwhile.run();
    first.beat();
    first.connection.cut(LEASE.toNanos());
  }

  /** The instance has applied every row itself, and a beat would take so many for a reset. */
  private void forgetLog() {
    database.ledger().deleteThrough(Long.MAX_VALUE);
  }

  private Reading readStale(long seconds) {
    return first.reads.read(List.of(ID), OptionalLong.of(seconds)).get(0);
  }

  /** Returns once the database has been read, and before that answer has arrived. */
  private CompletableFuture<List<Reading>> beginSlowLoad(Node node, AccountId id) {
    node.host.after("load", () -> world.advance(SLOW_LOAD));
    return begin(node, id);
  }

  private CompletableFuture<List<Reading>> begin(Node node, AccountId... ids) {
    CompletableFuture<List<Reading>> answer = new CompletableFuture<>();
    node.host.start(
        "read", 0, () -> answer.complete(node.reads.read(List.of(ids), OptionalLong.empty())));
    world.advance(MOMENT);
    return answer;
  }
}
