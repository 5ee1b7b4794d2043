package org.balanceservice.cache.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.collect.ImmutableSortedSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.balanceservice.cache.freshness.Snapshot.Span;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares snapshots of random runs of transactions with the plain sets that they stand for. */
class SnapshotTest {
  private static final int SEEDS = 40;
  private static final int STEPS = 30;

  private record Moment(Snapshot snapshot, Set<Long> ended) {}

  @Test
  void seesExactlyWhatHadEnded() {
    forEachMoment(
        (moment, run) ->
            assertThat(LongStream.rangeClosed(0, STEPS + 1).filter(moment.snapshot::sees))
                .containsExactlyInAnyOrderElementsOf(moment.ended));
  }

  @Test
  void seesAllOfAnotherExactlyWhenItSeesEachOfItsPositions() {
    forEachMoment(
        (moment, run) ->
            run.forEach(
                other ->
                    assertThat(moment.snapshot.seesAllOf(other.snapshot))
                        .isEqualTo(moment.ended.containsAll(other.ended))));
  }

  @Test
  void spansHoldWhatEndedBetweenTwoSnapshotsOnceAndInOrder() {
    forEachMoment(
        (moment, run) -> {
          for (Moment older : run.subList(0, run.indexOf(moment) + 1)) {
            List<Span> spans = moment.snapshot.since(older.snapshot);
            List<Long> between =
                moment.ended.stream().filter(each -> !older.ended.contains(each)).sorted().toList();
            assertThat(spans).allMatch(span -> span.first() < span.end());
            assertThat(
                    spans.stream()
                        .flatMap(span -> LongStream.range(span.first(), span.end()).boxed())
                        .toList())
                .isEqualTo(between);
          }
        });
  }

  @Test
  void survivesItsTextAlsoInANotice() {
    forEachMoment(
        (moment, run) -> {
          Notice notice =
              new Notice(Long.MAX_VALUE, 7, run.indexOf(moment) % 2 == 0, moment.snapshot);
          assertThat(Snapshot.parse(moment.snapshot.toString())).isEqualTo(moment.snapshot);
          assertThat(Notice.parse(notice.toString())).isEqualTo(notice);
        });
  }

  @Test
  void aNewEraIsOneSpan() {
    long era = 1L << 48;

    assertThat(Snapshot.parse(Long.toString(era + 5)).since(Snapshot.parse("9,7")))
        .containsExactly(new Span(7, 8), new Span(9, era + 5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",", "5,", "5,x", "5 6", "99999999999999999999"})
  void otherTextIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Snapshot.parse(text));
    assertThat(Notice.parse("1 2 applied " + text)).isNull();
  }

  private static void forEachMoment(BiConsumer<Moment, List<Moment>> property) {
    for (int seed = 0; seed < SEEDS; seed++) {
      List<Moment> run = run(new SplittableRandom(seed));
      run.forEach(moment -> property.accept(moment, run));
    }
  }

  /** As in PostgreSQL, a snapshot lists nothing beyond the highest position that has ended. */
  private static List<Moment> run(SplittableRandom random) {
    List<Moment> moments = new ArrayList<>(List.of(new Moment(Snapshot.EMPTY, Set.of(0L))));
    List<Long> running = new ArrayList<>();
    Set<Long> ended = new HashSet<>(Set.of(0L));
    long next = 1;
    for (long step = 0, drawn = 0; step < STEPS; step++) {
      if (running.isEmpty() || random.nextInt(5) < 3) {
        running.add(++drawn);
      } else {
        long position = running.remove(random.nextInt(running.size()));
        ended.add(position);
        next = Math.max(next, position + 1);
        Snapshot snapshot = new Snapshot(next, ImmutableSortedSet.copyOf(running).headSet(next));
        moments.add(new Moment(snapshot, Set.copyOf(ended)));
      }
    }
    return moments;
  }
}
