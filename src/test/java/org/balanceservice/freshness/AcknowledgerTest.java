package org.balanceservice.freshness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.freshness.Acknowledger.Outcome;
import org.balanceservice.freshness.Ledger.Member;
import org.balanceservice.freshness.Messenger.Notice;
import org.balanceservice.simulation.Node;
import org.balanceservice.simulation.Scripted;
import org.junit.jupiter.api.Test;

class AcknowledgerTest extends Scripted {
  @Test
  void aWriterThatIsAloneDoesNotWait() {
    assertThat(versionOn(first)).isZero();

    assertThat(acknowledge()).isCompletedWithValue(Outcome.CONFIRMED);
    assertThat(versionOn(first)).isOne();
  }

  @Test
  void aConfirmedChangeShowsWithoutAHeartbeat() {
    Node second = second();
    assertThat(versionOn(second)).isZero();

    CompletableFuture<Outcome> outcome = acknowledge();
    world.advance(MOMENT);

    assertThat(outcome).isCompletedWithValue(Outcome.CONFIRMED);
    assertThat(versionOn(second)).isOne();
  }

  @Test
  void aMemberThatJoinedJustBeforeTheCommitIsWaitedFor() {
    first.host.before("commit", () -> second().host.freeze(Long.MAX_VALUE / 2));

    CompletableFuture<?> answer = first.write(ID);

    assertTakes(LEASE, answer);
  }

  @Test
  void oneSilentMemberCostsTheLongestLeaseOfAny() {
    second();
    database.ledger().join(new Member(7, "silent", LEASE.multipliedBy(3), 1));

    CompletableFuture<Outcome> outcome = acknowledge();

    assertTakes(LEASE.multipliedBy(3), outcome);
    assertThat(outcome).isCompletedWithValue(Outcome.WAITED_OUT);
  }

  @Test
  void aResetOutlastsTheWritersOwnLeaseToo() {
    assertTakes(LEASE, first.acknowledger.waitOut());
  }

  @Test
  void aNoticeFromAnotherHistoryIsNotConfirmed() {
    Notice foreign = new Notice(history() + 1, 1, List.of(new Change(ID, 9)));

    assertThat(first.acknowledger.onNotice(foreign)).isEmpty();
    assertThat(first.freshness.lease().floors().bar(ID).floor()).isZero();
  }

  @Test
  void aMemberWhoseFloorsAreOverfullStaysSilentUntilItHasBeaten() {
    List<Change> flood =
        IntStream.range(0, Node.Settings.USUAL.floors().capacity())
            .mapToObj(number -> new Change(new AccountId("a" + number), 1))
            .toList();
    Notice notice = new Notice(history(), 1, flood);

    assertThat(first.acknowledger.onNotice(notice)).isPresent();
    assertThat(first.acknowledger.onNotice(notice)).isEmpty();
    first.beat();
    assertThat(first.acknowledger.onNotice(notice)).isPresent();
  }

  private CompletableFuture<Outcome> acknowledge() {
    return first.acknowledger.acknowledge(List.of(database.plainSql(ID)));
  }

  private long history() {
    return first.freshness.history().orElseThrow();
  }

  private void assertTakes(Duration time, CompletableFuture<?> answer) {
    world.advance(time.minus(MOMENT));
    assertThat(answer).isNotDone();
    world.advance(MOMENT.multipliedBy(2));
    assertThat(answer).isCompleted();
  }
}
