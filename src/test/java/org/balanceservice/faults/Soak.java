package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.balanceservice.checker.Verdict;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;
import org.springframework.boot.convert.DurationStyle;

/**
 * Random faults under load, one or two at a time, on {@code -Dsoak.instances}. It goes on until it
 * has injected {@code -Dsoak.faults} and {@code -Dsoak.reads} were answered, or else for {@code
 * -Dsoak.duration}. {@code -Dsoak.seed} fixes the faults' order, victims and lengths.
 */
class Soak {
  private final int instances = Integer.getInteger("soak.instances", 2);
  private final int leastFaults = Integer.getInteger("soak.faults", 0);
  private final long leastReads = Long.getLong("soak.reads", 0);
  private final Duration leastDuration =
      DurationStyle.detectAndParse(
          System.getProperty("soak.duration", leastFaults + leastReads > 0 ? "0s" : "10m"));
  private final long seed = Long.getLong("soak.seed", new Random().nextInt(1_000_000));
  private final long nearSize = Long.getLong("soak.near-size", 1_000_000);
  private final Random random = new Random(seed);

  /** Faults are dealt from a shuffled deck, so that each kind comes up about equally often. */
  private final Deque<Fault> deck = new ArrayDeque<>();

  private final Map<Fault, Integer> injected = new EnumMap<>(Fault.class);
  private int backlogs;

  @Test
  void everyPromiseHoldsUnderRandomFaults() {
    System.out.printf("soak: %d instances, seed %d%n", instances, seed);
    try (var bed =
        new Testbed(instances, Fleet.FULL_COMPILER, "-Dbalance.cache.near-size=" + nearSize)) {
      try (Load load = bed.start(Load.heavy(bed.fleet).seed(seed))) {
        soak(bed, load);
      } catch (RuntimeException | AssertionError failure) {
        bed.fleet.printLogs();
        throw failure;
      }
    }
  }

  private void soak(Testbed bed, Load load) {
    Unchecked.run(() -> load.backlog.open(bed.operatorsDatabase()));
    addBacklog(bed, load);
    long start = System.nanoTime();
    long reads;
    do {
      List<Fault> round = draw();
      suffer(bed, load, round);
      load.awaitProgress(bed.fleet.instances());
      pause();
      reads = load.run.traffic().reads().succeeded();
      long refused = load.run.traffic().reads().failures().getOrDefault(503, 0L);
      System.out.printf(
          "%4d s  reads=%d refused=%d faults=%d  %s%n",
          since(start).toSeconds(), reads, refused, faults(), round);
    } while (faults() < leastFaults
        || reads < leastReads
        || since(start).compareTo(leastDuration) < 0);
    bed.fleet.awaitHealthy();
    bed.fleet.awaitQuickWrites();
    System.out.printf(
        "soak: seed=%d instances=%d seconds=%d faults=%d %s%nsoak: %s%n",
        seed, instances, since(start).toSeconds(), faults(), injected, load.run.traffic());
    for (Instance instance : bed.fleet.instances()) {
      System.out.println(
          "soak: since an instance's last start, " + instance.api().status().get("reads"));
    }

    long checking = System.nanoTime();
    Verdict verdict = load.finish();
    System.out.printf(
        "soak: %s%nsoak: the audit is clean and both consumers of the feed are right over %d backlogs; checked in %d s%n",
        verdict, backlogs, since(checking).toSeconds());

    assertThat(verdict.reads()).isGreaterThanOrEqualTo(leastReads);
    assertThat(backlogs).as("backlogs of the feed").isPositive();
  }

  private int faults() {
    return injected.values().stream().mapToInt(Integer::intValue).sum();
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  /** The next fault, and the one after it too if that harms another part. */
  private List<Fault> draw() {
    if (deck.isEmpty()) {
      var all = new ArrayList<>(List.of(Fault.values()));
      Collections.shuffle(all, random);
      deck.addAll(all);
    }
    Fault first = deck.remove();
    return !deck.isEmpty() && deck.element().part != first.part && random.nextBoolean()
        ? List.of(first, deck.remove())
        : List.of(first);
  }

  /** An instance is healed last, since it cannot become ready without the database. */
  private void suffer(Testbed bed, Load load, List<Fault> round) {
    var damages = new ArrayDeque<Damage>();
    try {
      for (Fault fault : round) {
        Damage damage = fault.inject(bed, bed.nodes.get(random.nextInt(bed.nodes.size())));
        injected.merge(fault, 1, Integer::sum);
        if (fault.part == Fault.Part.INSTANCE) {
          damages.addLast(damage);
        } else {
          damages.addFirst(damage);
        }
      }
      if (round.stream().anyMatch(Soak::troublesTheFeed)) {
        addBacklog(bed, load);
      }
      pause();
    } finally {
      damages.forEach(Damage::close);
    }
  }

  private static boolean troublesTheFeed(Fault fault) {
    return fault.losesCommits()
        || fault.part == Fault.Part.KAFKA
        || fault.part == Fault.Part.INSTANCE;
  }

  /** It waits for Kafka or for a publisher, or is published and then lost. */
  private void addBacklog(Testbed bed, Load load) {
    try {
      load.backlog.add(bed.operatorsDatabase());
      backlogs++;
    } catch (SQLException e) {
      System.out.println("soak: no backlog in this round: " + e.getMessage());
    }
  }

  /** From well under one lease to three. */
  private void pause() {
    Unchecked.sleep(Duration.ofMillis(300 + random.nextInt(2700)));
  }
}
