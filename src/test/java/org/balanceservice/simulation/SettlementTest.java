package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.balanceservice.cache.freshness.Notice;
import org.balanceservice.cache.freshness.Settlement;
import org.balanceservice.cache.freshness.Settlement.Outcome;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.junit.jupiter.api.Test;

class SettlementTest extends Scripted {
  @Test
  void aWriterThatIsAloneWaitsOnlyForItsOwnBeat() {
    assertThat(versionOn(first)).isZero();
    CompletableFuture<Outcome> outcome = change();
    assertThat(outcome).isNotDone();

    first.beat();

    assertThat(outcome).isCompletedWithValue(Outcome.CONFIRMED);
    assertThat(versionOn(first)).isOne();
  }

  @Test
  void aResultWaitsForTheCommitAtItsPositionOnlyUntilThatIsSettled() {
    Node second = second();
    database.plainSql(ID);
    first.beat();
    long position = first.freshness.requireLease().applied().next() - 1;
    CompletableFuture<String> early = first.settled.run(t -> "page", page -> position);
    assertThat(early).isNotDone();

    runUntilQuiet(first, second);

    assertThat(early).isCompletedWithValue("page");
    assertThat(first.settled.run(t -> "page", page -> position)).isCompleted();
  }

  @Test
  void nudgesSettleAChangeWithoutAPause() {
    Node second = second();
    assertThat(versionOn(second)).isZero();
    runUntilQuiet(first, second);

    CompletableFuture<Outcome> outcome = change();
    world.advance(Duration.ofNanos(1));

    assertThat(outcome).isCompletedWithValue(Outcome.CONFIRMED);
    assertThat(versionOn(second)).isOne();
  }

  @Test
  void withoutNoticesTheRowsSettleAChangeWithinAFewPolls() {
    Node second = second();
    world.loseNotices();
    runUntilQuiet(first, second);

    CompletableFuture<Outcome> outcome = change();
    world.advance(Duration.ofMillis(60));

    assertThat(outcome).isCompletedWithValue(Outcome.CONFIRMED);
  }

  @Test
  void aBeatThatHasReadTheLogDoesNotSettleWhatCommitsDuringIt() {
    AtomicReference<CompletableFuture<Outcome>> outcome = new AtomicReference<>();
    first.host.after("view", () -> outcome.set(change()));

    first.beat();
    assertThat(outcome.get()).isNotDone();

    first.beat();
    assertThat(outcome.get()).isCompleted();
  }

  @Test
  void aMemberThatJoinedJustBeforeTheCommitIsWaitedFor() {
    first.host.before("commit", () -> world.node(Node.Settings.USUAL).beat());

    assertTakes(LEASE, first, first.write(ID));
  }

  @Test
  void aSilentMemberCostsItsOwnLease() {
    world.node(Node.Settings.of(LEASE.multipliedBy(3), OnWrite.INVALIDATE)).beat();
    CompletableFuture<Outcome> outcome = change();

    assertTakes(LEASE.multipliedBy(3), first, outcome);
    assertThat(outcome).isCompletedWithValue(Outcome.WAITED_OUT);
  }

  @Test
  void theWaitIsCountedFromAfterTheSnapshot() {
    Node second = second();
    CompletableFuture<Outcome> outcome = settle();
    first.host.before(
        "view",
        () -> {
          world.advance(LEASE.dividedBy(2));
          second.beat();
          database.plainSql(ID);
        });

    first.beat();

    assertTakes(LEASE, first, outcome);
  }

  @Test
  void aBeatThatFindsNothingNewWaitsForTheRoundsBeforeIt() {
    Node second = second();
    database.plainSql(ID);
    first.beat();
    CompletableFuture<Outcome> outcome = settle();

    first.beat();
    assertThat(outcome).isNotDone();

    second.beat();
    world.advance(MOMENT);
    assertThat(outcome).isCompletedWithValue(Outcome.CONFIRMED);
  }

  @Test
  void aLaterPositionDoesNotConfirmOneThatCommittedOutOfOrder() {
    Node second = second();
    long slow = database.begin();
    database.plainSql(OTHER);
    settleAll();
    database.commit(slow, ID);
    CompletableFuture<Outcome> outcome = settle();

    first.beat();
    assertThat(outcome).isNotDone();

    second.beat();
    world.advance(MOMENT);
    assertThat(outcome).isCompleted();
  }

  @Test
  void aNoticeFromAnotherTimelineConfirmsNothing() {
    Node second = second();
    CompletableFuture<Outcome> outcome = change();
    first.beat();
    long timeline = first.freshness.lastLease().timeline();
    long member = second.heartbeat.member();

    first.heartbeat.hear(new Notice(timeline + 1, member, false, database.snapshot()).toString());
    first.heartbeat.hear("no notice");
    assertThat(outcome).isNotDone();

    first.heartbeat.hear(new Notice(timeline, member, false, database.snapshot()).toString());
    assertThat(outcome).isCompleted();
  }

  @Test
  void aLateNoticeDoesNotTakeBackAConfirmation() {
    Node second = second();
    long timeline = first.freshness.lastLease().timeline();
    CompletableFuture<Outcome> outcome = change();
    second.beat();
    world.advance(MOMENT);

    first.heartbeat.hear(
        new Notice(timeline, second.heartbeat.member(), false, Snapshot.EMPTY).toString());
    first.beat();

    assertThat(outcome).isCompleted();
  }

  @Test
  void aRefusalWaitsLikeAnyOtherAnswerAndAnOutageDoesNot() {
    CompletableFuture<?> refused = first.settled.run(timeline -> fail(ID.notFound()));
    assertThat(refused).isNotDone();
    first.beat();
    assertThatThrownBy(refused::join).rootCause().hasMessage(ID.notFound().getMessage());

    Refusal outage = Problem.OVERLOADED.because("Busy.");
    assertThatThrownBy(() -> first.settled.run(timeline -> fail(outage))).isSameAs(outage);
  }

  @Test
  void aBeatThatFailsFailsThoseWhoWaitedForIt() {
    CompletableFuture<Outcome> outcome = change();
    first.heartbeatPool.cut(1);

    assertThatThrownBy(first::beat).isInstanceOf(Refusal.class);

    assertUnavailable(outcome);
  }

  @Test
  void aRoundOutlivesAFailureToPublish() {
    Node second = second();
    CompletableFuture<Outcome> outcome = change();
    first.host.before("send", () -> fail(Problem.DATABASE_UNAVAILABLE.because("Gone.")));
    assertThatThrownBy(first::beat).isInstanceOf(Refusal.class);

    second.beat();
    world.advance(MOMENT);

    assertThat(outcome).isCompletedWithValue(Outcome.CONFIRMED);
  }

  @Test
  void anErrorBetweenApplyingAndOpeningTheRoundSettlesNothing() {
    second();
    Settlement settlement = first.freshness.requireLease().epoch().settlement();
    long position = database.begin();
    database.commit(position, ID);
    first.host.after("changed", () -> first.host.before("nanos", SettlementTest::runOutOfMemory));
    assertThatThrownBy(first::beat).isInstanceOf(OutOfMemoryError.class);

    first.beat();

    assertThat(settlement.isSettled(position)).isFalse();
    assertThat(first.ask(ID)).isNotDone();
  }

  @Test
  void stoppingFailsEveryWaitNowAndLater() {
    second();
    Settlement settlement = first.freshness.requireLease().epoch().settlement();
    CompletableFuture<Outcome> inARound = change();
    first.beat();
    CompletableFuture<Outcome> beforeABeat = change();

    first.heartbeat.stop();

    assertUnavailable(inARound);
    assertUnavailable(beforeABeat);
    assertUnavailable(settlement.settle());
  }

  private CompletableFuture<Outcome> change() {
    database.plainSql(ID);
    return settle();
  }

  private CompletableFuture<Outcome> settle() {
    return first.freshness.lastLease().epoch().settlement().settle();
  }

  /** Long enough for each to know whether it hears the other, and for the polls to slow down. */
  private void runUntilQuiet(Node one, Node other) {
    one.keepBeating();
    other.keepBeating();
    world.advance(LEASE.multipliedBy(3).plusMillis(20));
  }

  private static Object fail(Refusal refusal) {
    throw refusal;
  }

  private static void runOutOfMemory() {
    throw new OutOfMemoryError("simulated");
  }
}
