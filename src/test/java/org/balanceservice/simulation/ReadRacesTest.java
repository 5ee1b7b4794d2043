package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Tier;
import org.balanceservice.cache.freshness.Unavailable;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.junit.jupiter.api.Test;

/** The races that the read path and the write path close, each played by hand. */
class ReadRacesTest extends Scripted {
  private static final Duration SLOW_LOAD = Duration.ofMillis(100);

  @Test
  void concurrentMissesShareOneLoad() {
    var unused = beginSlowLoad(first, ID);

    assertThat(first.read(ID).tier()).isEqualTo(Tier.DATABASE);
    assertThat(first.readCounts.loads.sum()).isOne();
  }

  @Test
  void aReadThatJoinsALoadFromBeforeTheWriteLoadsAgain() {
    CompletableFuture<List<Shown>> early = beginSlowLoad(first, ID);
    CompletableFuture<?> write = first.write(ID);
    first.beat();
    world.advance(MOMENT);
    assertThat(write).isCompleted();

    assertThat(versionOn(first)).isOne();
    assertThat(early.getNow(null).get(0).account().version()).isZero();
  }

  @Test
  void aFlightThatStartsAfterAnotherHasLandedLooksAgain() {
    first.host.after("get", () -> world.advance(SLOW_LOAD));
    CompletableFuture<List<Shown>> late = begin(first, ID);
    assertThat(first.read(ID).tier()).isEqualTo(Tier.DATABASE);

    world.advance(SLOW_LOAD);

    assertThat(late.getNow(null).get(0).tier()).isEqualTo(Tier.NEAR);
    assertThat(first.readCounts.loads.sum()).isOne();
  }

  @Test
  void aReadOfAnIdInRedisDoesNotWaitForTheRestOfTheBatchThatItJoined() {
    putInRedisOnly(ID);
    first.host.after("get", () -> world.advance(MOMENT.multipliedBy(10)));
    first.host.after("load", () -> world.advance(SLOW_LOAD));
    CompletableFuture<List<Shown>> batch = begin(first, ID, OTHER);

    assertThat(first.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(batch).isNotDone();
  }

  @Test
  void aReadOfAnIdInRedisDoesNotWaitForItsRefresh() {
    first.read(ID);
    long expiresAt = first.tiers.near().get(ID.value()).expiresAt();
    world.advance(Duration.ofMillis(expiresAt - first.host.millis()).minusSeconds(10));
    first.beat();
    first.read(ID);
    first.host.after("load", () -> world.advance(SLOW_LOAD));
    first.host.start("refresh", 0, first.refresher::refresh);
    world.advance(MOMENT);
    first.tiers.near().clear();

    assertThat(first.read(ID).tier()).isEqualTo(Tier.REDIS);
    world.advance(SLOW_LOAD);
    assertThat(first.readCounts.loads.sum()).isEqualTo(2);
  }

  @Test
  void aBatchLoadsItsOwnIdsBeforeItWaitsForAnothers() {
    var unused = beginSlowLoad(first, ID);

    CompletableFuture<List<Shown>> batch = begin(first, ID, OTHER);
    world.advance(SLOW_LOAD.dividedBy(2));

    assertThat(batch).isNotDone();
    assertThat(first.read(OTHER).tier()).isEqualTo(Tier.NEAR);
  }

  @Test
  void anInstanceThatIsRefusedTheFleetLockFindsTheValueInRedis() {
    Node second = second();
    var unused = beginSlowLoad(first, ID);

    assertThat(second.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(second.readCounts.lockWaits.sum()).isOne();
    assertThat(second.readCounts.loads.sum()).isZero();
  }

  @Test
  void theNextHolderOfTheFleetLockFindsTheValueInRedis() {
    Node second = second();
    second.host.before(
        "tryLock",
        () -> {
          first.read(ID);
          world.advance(MOMENT);
        });

    assertThat(second.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(second.readCounts.lockWaits.sum()).isZero();
    assertThat(second.readCounts.loads.sum()).isZero();
  }

  @Test
  void aWriteThatArrivesDuringAReadDoesNotRaiseItsBar() {
    putInRedisOnly(ID);
    first.host.before("get", () -> commitAndBeat(ID));

    assertThat(first.read(ID).tier()).isEqualTo(Tier.REDIS);
    assertThat(versionOn(first)).isOne();
  }

  @Test
  void aBusyEntryStaysAheadOfTheHorizonAndAnIdleOneDoesNot() {
    first.read(OTHER);
    first.read(ID);
    for (int beat = 0; beat < 8; beat++) {
      for (int i = 0; i < 30; i++) {
        database.plainSql(new AccountId("a" + i));
      }
      renew(first);
      assertThat(first.read(ID).tier()).isEqualTo(Tier.NEAR);
    }

    assertThat(first.read(OTHER).tier()).isEqualTo(Tier.DATABASE);
  }

  @Test
  void aWrittenValueCarriesTheTicketFromBeforeItsTransaction() {
    Node writer = join(Node.Settings.of(LEASE, OnWrite.UPDATE));
    writer.host.after(
        "commit",
        () -> {
          flood(ID);
          writer.beat();
        });

    CompletableFuture<?> write = writer.write(ID);
    settleAll();

    assertThat(write).isCompleted();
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

  @Test
  void notEvenMaxStaleShowsWhatAnEndedTimelineHeld() {
    commitAndBeat(ID);
    first.read(ID);
    world.failOver(1);

    first.beat();

    assertThatThrownBy(() -> readStale(60)).isInstanceOf(Unavailable.class);
  }

  @Test
  void aLoadOfAnUnsettledCommitIsNeitherShownNorPutInRedis() {
    Node second = second();
    database.plainSql(ID);

    CompletableFuture<List<Shown>> read = first.ask(ID);
    first.beat();
    world.advance(MOMENT);
    assertThat(read).isNotDone();
    assertThat(inRedis(ID)).isEmpty();

    second.beat();
    world.advance(MOMENT);
    assertThat(read).isCompleted();
    assertThat(inRedis(ID)).hasSize(1);
  }

  @Test
  void aNearEntryFromTheLogIsNotShownUntilItIsSettled() {
    Node second = second();
    first.read(ID);
    commitAndBeat(ID);

    CompletableFuture<List<Shown>> read = first.ask(ID);
    assertThat(read).isNotDone();

    second.beat();
    world.advance(MOMENT);
    assertThat(read.getNow(null).get(0).account().version()).isOne();
    assertThat(first.ask(ID)).isCompleted();
  }

  @Test
  void aSlowLoadDoesNotUndoWhatTheLogBrought() {
    first.read(ID);
    database.plainSqlUnreadably(ID);
    first.beat();
    first.host.after("load", () -> commitAndBeat(ID));

    assertThat(versionOn(first)).isOne();

    assertThat(first.read(ID).tier()).isEqualTo(Tier.NEAR);
    assertThat(versionOn(first)).isEqualTo(2);
  }

  @Test
  void aBatchThatLoadsACommitWhichIsNotAppliedYetIsLoadedTogether() {
    first.read(ID);
    database.plainSql(ID, OTHER);

    CompletableFuture<List<Shown>> batch = first.ask(ID, OTHER);
    first.beat();

    assertThat(versions(batch)).containsExactly(1L, 1L);
  }

  @Test
  void aBatchIsTestedAgainAfterItsLastValue() {
    first.read(ID);
    first.host.before("load", () -> commitAndBeat(ID, OTHER));

    assertThat(versions(first.ask(ID, OTHER))).containsExactly(1L, 1L);
  }

  @Test
  void aBatchIsTestedUnderALeaseThatCoversItsEnd() {
    Node second = second();
    first.read(ID);
    first.host.before(
        "get",
        () -> {
          database.plainSql(ID, OTHER);
          second.keepBeating();
          second.read(OTHER);
          world.advance(MOMENT);
          first.host.before("within", () -> first.host.start("beat", 0, this::settleAll));
        });

    assertThat(versions(first.ask(ID, OTHER))).containsExactly(1L, 1L);
  }

  @Test
  void aBatchFromMemoryIsTestedAgainToo() {
    first.read(ID);
    first.read(OTHER);
    Runnable transfer = () -> commitAndBeat(ID, OTHER);
    first.host.after("next id", () -> first.host.before("next id", transfer));

    assertThat(versions(first.ask(ID, OTHER))).containsExactly(1L, 1L);
  }

  @Test
  void aBatchIsNotTestedAgainstTheFloorsOfAnotherTimeline() {
    Node second = second();
    first.read(ID);
    first.host.before(
        "get",
        () -> {
          database.plainSql(ID, OTHER);
          settleAll();
          second.read(OTHER);
          world.advance(MOMENT);
          world.failOver(0);
          world.database().fleet.lastTicket = 0;
          first.beat();
          first.beat();
        });

    assertThatThrownBy(() -> first.host.join(first.ask(ID, OTHER))).isInstanceOf(Refusal.class);
  }

  @Test
  void aWrittenValueIsNotStoredUntilItIsSettled() {
    Node writer = join(Node.Settings.of(LEASE, OnWrite.UPDATE));
    CompletableFuture<?> write = writer.write(ID);
    writer.beat();
    world.advance(MOMENT);
    assertThat(inRedis(ID)).isEmpty();

    settleAll();

    assertThat(write).isCompleted();
    assertThat(inRedis(ID)).hasSize(1);
  }

  @Test
  void aBatchAsksTheGateAgain() {
    createAndCloseGate(OTHER);
    first.host.before("load", () -> commitAndBeat(ID, OTHER));

    assertThat(versions(first.ask(ID, OTHER))).containsExactly(1L, 2L);
  }

  @Test
  void aBatchDoesNotTrustAGateThatWasRebuiltMeanwhile() {
    createAndCloseGate(OTHER);
    first.host.before("load", () -> buildGate(first));

    assertThat(first.ask(ID, OTHER).getNow(null))
        .extracting(Shown::tier)
        .containsOnly(Tier.DATABASE);
  }

  @Test
  void anAccountCreatedBehindTheScanIsNoFalse404() {
    commitAndBeat(OTHER);
    first.host.after("scan", () -> commitAndBeat(ID));

    buildGate(first);

    assertThat(first.tiers.gate().fill().closed()).isTrue();
    assertThat(versionOn(first)).isOne();
  }

  @Test
  void aResetVoidsABuildThatIsUnderWay() {
    commitAndBeat(OTHER);
    first.host.after(
        "scan",
        () -> {
          flood(ID);
          first.beat();
        });

    buildGate(first);

    assertThat(versionOn(first)).isOne();
  }

  @Test
  void theGateDeniesADeletedAccountOnlyOnceNoInstanceShowsIt() {
    Node second = second();
    database.plainSql(ID);
    settleAll();
    assertThat(second.read(ID).account().exists()).isTrue();
    database.commit(database.begin(), Churn.deletion(ID));
    first.beat();

    first.host.start("gate", 0, first::buildGate);
    world.advance(MOMENT);
    first.beat();
    world.advance(MOMENT);
    assertThat(first.tiers.gate().mightExist(ID.value())).isTrue();

    second.beat();
    world.advance(MOMENT);
    assertThat(first.read(ID).tier()).isEqualTo(Tier.BLOOM);
  }

  private void createAndCloseGate(AccountId id) {
    commitAndBeat(id);
    buildGate(first);
    assertThat(first.read(ID).tier()).isEqualTo(Tier.BLOOM);
  }

  private static void buildGate(Node node) {
    node.host.before("await", node::beat);
    node.buildGate();
  }

  private static List<Long> versions(CompletableFuture<List<Shown>> batch) {
    assertThat(batch).isCompleted();
    return batch.join().stream().map(reading -> reading.account().version()).toList();
  }

  private Map<String, Cached> inRedis(AccountId id) {
    return first
        .tiers
        .shared()
        .get(first.freshness.lastLease().timeline(), List.of(id.value()))
        .join();
  }

  private void putInRedisOnly(AccountId id) {
    first.read(id);
    world.advance(MOMENT);
    first.tiers.near().clear();
  }

  private void outdateAndCutOff(Runnable meanwhile) {
    first.read(ID);
    world.advance(MOMENT);
    database.plainSqlUnreadably(ID);
    meanwhile.run();
    first.beat();
    first.requestPool.cut(LEASE.toNanos());
  }

  private void commitAndBeat(AccountId... ids) {
    database.plainSql(ids);
    first.beat();
  }

  private Shown readStale(long seconds) {
    return first.host.join(first.ask(List.of(ID), OptionalLong.of(seconds))).get(0);
  }

  /** Returns once the database has been read, and before that answer has arrived. */
  private CompletableFuture<List<Shown>> beginSlowLoad(Node node, AccountId id) {
    node.host.after("load", () -> world.advance(SLOW_LOAD));
    return begin(node, id);
  }

  private CompletableFuture<List<Shown>> begin(Node node, AccountId... ids) {
    CompletableFuture<List<Shown>> answer = new CompletableFuture<>();
    node.host.start("read", 0, () -> answer.complete(node.host.join(node.ask(ids))));
    world.advance(MOMENT);
    return answer;
  }
}
