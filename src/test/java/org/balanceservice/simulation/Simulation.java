package org.balanceservice.simulation;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.balanceservice.cache.freshness.Settlement.Outcome;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;

/** One seeded run: a storm of work and faults, then a calm in which the fleet must recover. */
final class Simulation {
  /** In leases, like every time here. */
  private static final double STORM = 15;

  private static final double LONGEST_RECOVERY = 60;
  private static final double LATEST_CALL = 2;
  private static final double NEVER = 0;
  private static final AccountId PROBE = new AccountId("probe");

  private final World world;
  private final Dice dice;
  private final Host outside;
  private final Cluster cluster;
  private final Workload workload;
  private final Clients clients;

  private Simulation(World world) {
    this.world = world;
    dice = world.dice;
    outside = new Host(world, "outside");
    world.weather = Weather.draw(dice);
    cluster = new Cluster(world);
    workload = dice.chance(0.3) ? openBank() : new Churn(world);
    clients = new Clients(world, cluster, workload);
    cluster.afterBuild = clients::readDenied;
  }

  /** Returns how often each kind of event happened, or throws at the first broken promise. */
  static Map<String, Long> run(long seed, Sabotage sabotage, List<String> trace) {
    try (World world = new World(seed, sabotage, trace)) {
      Simulation simulation = new Simulation(world);
      simulation.storm();
      simulation.calm();
      return world.counts;
    }
  }

  private Workload openBank() {
    Bank bank = new Bank(dice, 2 + dice.below(4));
    world.database().commit(world.database().begin(), bank.opening());
    world.count("bank");
    return bank;
  }

  private void storm() {
    every(clients::readSome, 0.08);
    every(clients::write, 0.15, 0.4, 1);
    every(clients::batch, 0.4, 1, NEVER);
    every(clients::query, 0.7, NEVER);
    every(clients::plainSql, 0.3, 1, 4, NEVER);
    every(clients::importAccounts, 1, 5, NEVER, NEVER);
    every(clients::flush, 2, NEVER, NEVER);
    every(clients::warmUp, 2, NEVER, NEVER);

    Faults faults = new Faults(world, cluster);
    every(faults::crash, 4, NEVER, NEVER);
    every(faults::stopCleanly, 4, NEVER, NEVER);
    every(faults::freeze, 4, NEVER, NEVER);
    // Never both: a wall clock that is set back during a suspend leaves no clock to tell of it.
    every(dice.chance(0.6) ? faults::suspend : faults::stepWallClock, 3, NEVER);
    every(faults::cutOff, 4, NEVER, NEVER);
    every(faults::runOutOfMemory, 4, NEVER, NEVER, NEVER);
    every(faults::evict, 0.5, NEVER);
    every(faults::rebuildGate, 0.15, 1, NEVER);
    every(() -> failOver(faults), 5, NEVER, NEVER);
    every(new Ambush(world, cluster, clients, faults)::lay, 0.15, 0.5, NEVER);
    advance(STORM);
  }

  /** Work follows at once, before any instance can have noticed. */
  private void failOver(Faults faults) {
    faults.failOver(workload.toleratesDamage());
    clients.plainSql();
    clients.write();
  }

  private void calm() {
    outside.crash();
    world.weather = Weather.CALM;
    awaitThat("every request ends", clients.requests::haveEnded);
    advance(LATEST_CALL);
    awaitThat(
        "the fleet is healthy",
        () -> List.copyOf(cluster.nodes).stream().allMatch(this::isHealthy));

    workload.inDoubt().forEach(command -> clients.send(cluster.any(), List.of(command)));
    awaitThat("every repeat ends", clients.requests::haveEnded);
    List<Account> all =
        workload.accounts().stream().map(id -> world.database().row(id).account()).toList();
    workload.close(all);
  }

  /** Whether the instance takes a write that waits out no lease, serves it, and has its gate. */
  private boolean isHealthy(Node node) {
    long waitedOut = node.writeCounts.acknowledged(Outcome.WAITED_OUT).sum();
    CompletableFuture<Boolean> served = new CompletableFuture<>();
    node.host.start("probe", 0, () -> served.complete(Cluster.attempt(() -> probe(node))));
    world.scheduler.await(served, dice.nanos(5));
    return served.getNow(false)
        && node.writeCounts.acknowledged(Outcome.WAITED_OUT).sum() == waitedOut
        && node.heartbeat.members().size() == cluster.nodes.size()
        && node.tiers.gate().fill().closed();
  }

  private void probe(Node node) {
    node.host.join(node.write(PROBE));
    Checker.Start start = world.checker.start(world.scheduler.now());
    List<Shown> readings = node.host.join(node.ask(PROBE));
    world.checker.check(start, readings, node.lease);
  }

  private void awaitThat(String expectation, BooleanSupplier condition) {
    long deadline = world.scheduler.now() + dice.nanos(LONGEST_RECOVERY);
    while (!condition.getAsBoolean()) {
      if (world.scheduler.now() > deadline) {
        throw new AssertionError("No recovery: expected in vain that " + expectation);
      }
      advance(0.5);
    }
  }

  private void advance(double leases) {
    world.advance(Duration.ofNanos(dice.nanos(leases)));
  }

  /** Repeats the event at random. The seed picks its mean gap from the choices. */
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
