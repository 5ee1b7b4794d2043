package org.balanceservice.simulation;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One seeded run: a storm of work and faults, then a calm in which the fleet must recover. */
final class Simulation {
  private static final Duration STORM = Duration.ofSeconds(15);
  private static final Duration LONGEST_RECOVERY = Duration.ofSeconds(30);
  private static final double NEVER = 0;

  private final World world;
  private final Dice dice;
  private final Host outside;

  private Simulation(World world) {
    this.world = world;
    this.dice = world.dice;
    this.outside = new Host(world, "outside");
  }

  /** Returns how often each kind of event happened, or throws at the first broken promise. */
  static Map<String, Long> run(long seed, Sabotage sabotage, List<String> trace) {
    try (World world = new World(seed, sabotage, trace)) {
      new Simulation(world).run();
      return world.counts;
    }
  }

  private void run() {
    world.weather = Weather.draw(dice);
    Cluster cluster = new Cluster(world);
    Workload workload = new Workload(world, cluster);
    cluster.boot();
    schedule(workload);
    schedule(new Faults(world, cluster));
    every(new Ambush(world, cluster, workload)::lay, 0.15, 0.5, NEVER);
    world.advance(STORM);

    outside.crash();
    world.weather = Weather.CALM;
    long deadline = world.scheduler.now() + LONGEST_RECOVERY.toNanos();
    while (!workload.isHealthy()) {
      if (world.scheduler.now() > deadline) {
        throw new AssertionError("The fleet did not recover once the faults had ended");
      }
      world.advance(Duration.ofSeconds(1));
    }
  }

  private void schedule(Workload workload) {
    every(workload::read, 0.08);
    every(workload::write, 0.15, 0.4, 1);
    every(workload::plainSql, 1, 4, NEVER);
    every(workload::importAccounts, 1, 5, NEVER, NEVER);
  }

  private void schedule(Faults faults) {
    every(faults::crash, 4, NEVER, NEVER);
    every(faults::stopCleanly, 4, NEVER, NEVER);
    every(faults::freeze, 4, NEVER, NEVER);
    // Never both: a wall clock that is set back during a suspend leaves no clock to tell of it.
    every(dice.chance(0.6) ? faults::suspend : faults::stepWallClock, 3, NEVER);
    every(faults::cutOff, 4, NEVER, NEVER);
    every(faults::rename, 2, NEVER, NEVER, NEVER);
    every(faults::evict, 0.5, NEVER);
    every(faults::rebuildGate, 0.5, NEVER);
    every(faults::backUpOrRestore, 2.5, NEVER, NEVER, NEVER);
  }

  /** Repeats the event at random. The seed picks its mean gap, in seconds, from the choices. */
  private void every(Runnable event, double... gaps) {
    double gap = dice.oneOf(gaps);
    if (gap != NEVER) {
      repeat(event, gap);
    }
  }

  private void repeat(Runnable event, double gap) {
    outside.start(
        "outside",
        dice.nanosAround(gap),
        () -> {
          event.run();
          repeat(event, gap);
        });
  }
}
