package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.balanceservice.checker.Tally;
import org.balanceservice.checker.Traffic;
import org.balanceservice.checker.Verdict;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.Unchecked;

/** One fault under load: inject it, heal it, wait for recovery, and check the history. */
final class Trial {
  /** Two leases, so that one runs out and its member is removed. */
  private static final Duration SHORTEST_FAULT = Fleet.LEASE.multipliedBy(2);

  private Trial() {}

  /** The victim is the second instance. */
  static void run(Fault fault, Testbed bed) {
    Supplier<Damage> injection =
        () -> {
          Damage injected = fault.inject(bed, bed.b());
          Damage damage = fault.isSudden() ? injected : lasting(injected);
          return fault.part == Fault.Part.REDIS ? afterQuickWrites(bed.fleet, damage) : damage;
        };
    String name = fault + ", " + bed.nodes.size() + " instances";
    Verdict verdict = run(name, bed, fault.spared(bed, bed.b()), injection);

    assertThat(verdict.forfeited() > 0)
        .as("whether commits were lost")
        .isEqualTo(fault.losesCommits());
  }

  static Verdict run(String name, Testbed bed, List<Instance> spared, Supplier<Damage> fault) {
    return run(name, bed.fleet, bed.start(Load.light(bed.fleet)), spared, fault);
  }

  /** The spared instances must keep answering while the fault lasts. */
  static Verdict run(String name, Fleet fleet, List<Instance> spared, Supplier<Damage> fault) {
    return run(
        name, fleet, new Load(fleet, Load.light(fleet), null), spared, () -> lasting(fault.get()));
  }

  private static Verdict run(
      String name, Fleet fleet, Load load, List<Instance> spared, Supplier<Damage> fault) {
    Traffic traffic = load.run.traffic();
    try (load) {
      load.awaitProgress(fleet.instances());
      Damage damage = fault.get();
      try (damage) {
        load.awaitProgress(spared);
      }
      long healed = System.nanoTime();
      fleet.awaitHealthy();
      load.awaitProgress(fleet.instances());
      fleet.awaitQuickWrites();
      long recoveryMillis = Duration.ofNanos(System.nanoTime() - healed).toMillis();
      Verdict verdict = load.finish();
      System.out.printf(
          "%s: %s %s recovered within %d ms%n", name, traffic, verdict, recoveryMillis);

      assertThat(traffic.reads().slowest()).isLessThan(Patience.LONGEST_ANSWER);
      assertThat(traffic.writes().slowest()).isLessThan(Patience.LONGEST_ANSWER);
      spared.forEach(instance -> requireReadsServed(load.run.traffic(instance.port())));
      return verdict;
    } catch (RuntimeException | AssertionError failure) {
      System.out.printf("%s failed: %s%n", name, traffic);
      fleet.printLogs();
      throw failure;
    }
  }

  private static Damage lasting(Damage damage) {
    Unchecked.sleep(SHORTEST_FAULT);
    return damage;
  }

  /** Writes need no Redis to be confirmed, so they must not wait out a lease while it is harmed. */
  private static Damage afterQuickWrites(Fleet fleet, Damage damage) {
    return () -> {
      try (damage) {
        fleet.awaitQuickWrites();
      }
    };
  }

  /** A pause of the whole machine may cost a lease, and with it the few reads then waiting. */
  private static void requireReadsServed(Traffic traffic) {
    assertThat(traffic.failureStatuses()).doesNotContain(Tally.NO_ANSWER);
    assertThat(traffic.reads().failed())
        .as("failed reads of %s", traffic)
        .isLessThanOrEqualTo(traffic.reads().succeeded() / 1000);
  }
}
