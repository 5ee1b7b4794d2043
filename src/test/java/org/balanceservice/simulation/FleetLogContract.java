package org.balanceservice.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.FleetLog.Checkpoint;
import org.balanceservice.cache.freshness.FleetLog.Line;
import org.balanceservice.cache.freshness.FleetLog.Member;
import org.balanceservice.cache.freshness.FleetLog.Report;
import org.balanceservice.cache.freshness.FleetLog.View;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.cache.freshness.WrongTimeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the protocol needs of a log. The simulated one must behave as PostgreSQL's does. */
abstract class FleetLogContract {
  /** So long that no running instance removes the test's member. */
  private static final Duration LEASE = Duration.ofHours(1);

  private static final long MEMBER = 7;
  private static final Report REPORT =
      new Report(Snapshot.parse("9,4,6"), true, new Checkpoint(Snapshot.parse("3"), 2));

  private FleetLog log;
  private long timeline;

  abstract FleetLog log();

  /** Begins a transaction that creates the accounts. The result commits it. */
  abstract Runnable beginCreating(String... ids);

  @BeforeEach
  void open() {
    log = log();
    timeline = log.open(LEASE).name();
  }

  @Test
  void eachLineIsReadOnceEvenIfItsTransactionCommitsAfterALaterOne() {
    Snapshot before = log.view(timeline).snapshot();
    Runnable slow = beginCreating("slow");
    beginCreating("quick").run();
    Snapshot between = log.view(timeline).snapshot();
    slow.run();
    Snapshot after = log.view(timeline).snapshot();

    Line early = onlyLine(between.since(before));
    Line late = onlyLine(after.since(between));

    assertThat(early.change().id()).isEqualTo("quick");
    assertThat(late.change().id()).isEqualTo("slow");
    assertThat(new String(late.body(), UTF_8))
        .contains('"' + late.change().id() + '"', "\"version\":" + late.change().version() + ",");
    assertThat(late.position()).isLessThan(early.position());
    assertThat(between.running()).contains(late.position());
    assertThat(after.seesAllOf(between)).isTrue();
    assertThat(between.seesAllOf(after)).isFalse();
  }

  /** PostgreSQL's log reads some lines along with each view, and these are more than that. */
  @ParameterizedTest
  @CsvSource({"1, 2500", "100, 1"})
  void allLinesSinceTheLastViewAreRead(int transactions, int linesEach) {
    Snapshot before = log.view(timeline).snapshot();
    for (int i = 0; i < transactions; i++) {
      String prefix = "many-" + transactions + "-" + i + "-";
      beginCreating(IntStream.range(0, linesEach).mapToObj(n -> prefix + n).toArray(String[]::new))
          .run();
    }
    List<Snapshot.Span> spans = log.view(timeline).snapshot().since(before);

    assertThat(log.lines(timeline, spans, 5000).orElseThrow()).hasSize(transactions * linesEach);
  }

  @Test
  void moreLinesThanTheLimitGiveNone() {
    Snapshot before = log.view(timeline).snapshot();
    beginCreating("one", "two").run();
    beginCreating("three").run();
    List<Snapshot.Span> spans = log.view(timeline).snapshot().since(before);

    assertThat(log.lines(timeline, spans, 3).orElseThrow()).hasSize(3);
    assertThat(log.lines(timeline, spans, 2)).isEmpty();
  }

  @Test
  void aRowIsRemovedOnlyIfItWasNotRenewedSinceItWasSeen() {
    log.join(timeline, MEMBER, "test", LEASE);
    Member joined = row().orElseThrow();
    long earlier = log.nextTicket(timeline);
    long ticket = log.renew(timeline, MEMBER, REPORT).orElseThrow();
    assertThat(ticket).isGreaterThan(earlier);

    log.remove(timeline, joined);
    assertThat(row()).contains(new Member(MEMBER, "test", LEASE, ticket, REPORT));

    log.remove(timeline, row().orElseThrow());
    assertThat(log.renew(timeline, MEMBER, REPORT)).isEmpty();
    assertThat(row()).isEmpty();
  }

  @Test
  void aNewMemberHasConfirmedNothingAndMayLeave() {
    log.join(timeline, MEMBER, "test", LEASE);
    assertThat(row().orElseThrow().report()).isEqualTo(new Report(Snapshot.EMPTY, false, null));
    assertThat(log.open(LEASE)).isEqualTo(new FleetLog.Timeline(timeline, Duration.ZERO));

    log.leave(MEMBER);

    assertThat(row()).isEmpty();
  }

  @Test
  void aFlushHasAPositionThatNoEarlierSnapshotSees() {
    Snapshot before = log.view(timeline).snapshot();

    log.flush(timeline);

    View after = log.view(timeline);
    assertThat(before.sees(after.flushedAt())).isFalse();
    assertThat(after.snapshot().sees(after.flushedAt())).isTrue();
  }

  @Test
  void everyCallChecksTheTimeline() {
    long other = timeline ^ 1;
    List<ThrowingCallable> calls =
        List.of(
            () -> log.join(other, MEMBER, "test", LEASE),
            () -> log.renew(other, MEMBER, REPORT),
            () -> log.nextTicket(other),
            () -> log.view(other),
            () -> log.lines(other, List.of(new Snapshot.Span(1, 2)), 1),
            () -> log.remove(other, new Member(MEMBER, "test", LEASE, 0, REPORT)),
            () -> log.flush(other));

    calls.forEach(call -> assertThatThrownBy(call).isInstanceOf(WrongTimeline.class));
    assertThat(row()).isEmpty();
  }

  private Line onlyLine(List<Snapshot.Span> spans) {
    List<Line> lines = log.lines(timeline, spans, 10).orElseThrow();
    assertThat(lines).hasSize(1);
    return lines.get(0);
  }

  private Optional<Member> row() {
    return log.view(timeline).members().stream().filter(row -> row.id() == MEMBER).findFirst();
  }
}
