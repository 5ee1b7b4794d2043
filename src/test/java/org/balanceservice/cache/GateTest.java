package org.balanceservice.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final String OLD = "old";
  private static final String NEW = "new";
  private static final String MADE_UP = "made-up";

  private final Gate gate = new Gate();

  @Test
  void passesEveryAccountAndUnderOnePercentOfOtherIdsAtCapacity() {
    int capacity = 100_000;
    List<String> accounts = IntStream.range(0, capacity).mapToObj(Integer::toString).toList();

    gate.build(capacity, Iterators.partition(accounts.iterator(), 1000), () -> {});

    assertThat(passing(0, capacity)).isEqualTo(capacity);
    assertThat(passing(capacity, 2 * capacity)).isLessThan(capacity / 100);
    assertThat(gate.fill().share()).isCloseTo(1, within(0.02));
  }

  @Test
  void passesEveryIdUntilItsFirstBuildHasEnded() {
    build(() -> assertThat(gate.mightExist(MADE_UP)).isTrue());

    assertThat(gate.mightExist(MADE_UP)).isFalse();
    assertThat(gate.mightExist(OLD)).isTrue();
  }

  @Test
  void anAccountCreatedBehindTheScanPassesDuringAndAfterTheBuild() {
    build(() -> {});

    build(
        () -> {
          gate.add(NEW);
          assertThat(List.of(OLD, NEW)).allMatch(gate::mightExist);
          assertThat(gate.mightExist(MADE_UP)).isFalse();
        });

    assertThat(List.of(OLD, NEW)).allMatch(gate::mightExist);
    assertThat(gate.fill().builds()).isEqualTo(2);
  }

  @Test
  void aBuildThatBeganBeforeAResetDoesNotCloseTheGate() {
    build(gate::open);

    assertThat(gate.fill().closed()).isFalse();
    assertThat(gate.mightExist(NEW)).isTrue();
  }

  @Test
  void anOvertakenBuildDoesNotReplaceTheNewerFilter() {
    build(() -> build(() -> gate.add(NEW)));

    assertThat(gate.mightExist(NEW)).isTrue();
    assertThat(gate.fill().builds()).isOne();
  }

  @Test
  void aFailedScanLeavesTheOldFilterInPlace() {
    build(() -> {});
    Runnable failure =
        () -> {
          throw new IllegalStateException("failed on purpose");
        };

    assertThatThrownBy(() -> build(failure)).hasMessage("failed on purpose");

    assertThat(gate.mightExist(OLD)).isTrue();
    assertThat(gate.mightExist(MADE_UP)).isFalse();
  }

  @Test
  void aFilterWithEveryBitSetCountsAsOverfull() {
    build(() -> {});

    IntStream.range(0, 100_000).forEach(number -> gate.add("a" + number));

    assertThat(gate.fill().share()).isGreaterThan(1);
  }

  /** Scans a table that holds one account, and has something happen in the middle. */
  private void build(Runnable duringScan) {
    Iterator<List<String>> scan =
        Iterators.transform(
            Iterators.singletonIterator(OLD),
            id -> {
              duringScan.run();
              return List.of(id);
            });
    gate.build(100, scan, () -> {});
  }

  private long passing(int from, int to) {
    return IntStream.range(from, to)
        .filter(number -> gate.mightExist(Integer.toString(number)))
        .count();
  }
}
