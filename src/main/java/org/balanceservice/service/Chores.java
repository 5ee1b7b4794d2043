package org.balanceservice.service;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.balanceservice.cache.Gate;
import org.balanceservice.cache.Tiers;
import org.balanceservice.concurrent.Worker;
import org.balanceservice.freshness.LogUpkeep;
import org.balanceservice.freshness.Roster;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.store.AccountScan;
import org.balanceservice.store.Database;
import org.balanceservice.store.IdempotencyKeys;
import org.balanceservice.store.Pool;
import org.balanceservice.store.SqlLedger;
import org.balanceservice.store.SqlOutbox;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** The background work of a member. Each kind has a thread, so a slow one delays no other. */
@Component
final class Chores implements SmartLifecycle {
  private static final int BATCH = 5_000;
  private static final Duration LEAST_MEMORY = Duration.ofMinutes(1);

  private final BalanceSettings settings;
  private final LogUpkeep upkeep;
  private final SqlOutbox outbox;
  private final IdempotencyKeys keys;
  private final Roster roster;
  private final Refresher refresher;
  private final Gate gate;
  private final AccountScan scan;
  private final WarmUp warmUp;
  private final List<Worker> workers = new ArrayList<>();

  Chores(
      BalanceSettings settings,
      Database database,
      SqlOutbox outbox,
      IdempotencyKeys keys,
      Roster roster,
      Refresher refresher,
      Tiers tiers,
      AccountScan scan,
      WarmUp warmUp) {
    this.settings = settings;
    this.upkeep = new LogUpkeep(new SqlLedger(database, Pool.CHORES), BATCH);
    this.outbox = outbox;
    this.keys = keys;
    this.roster = roster;
    this.refresher = refresher;
    this.gate = tiers.gate();
    this.scan = scan;
    this.warmUp = warmUp;
  }

  /**
   * How long floors and log rows are kept. By then every value that they could outdate has expired,
   * in Redis too, so even an undelivered row has nothing left to delete.
   */
  static Duration memory(BalanceSettings settings) {
    return Collections.max(List.of(settings.cache().longestLife(), LEAST_MEMORY));
  }

  @Override
  public synchronized void start() {
    roster.look();
    worker("roster").every(Duration.ofMillis(200), roster::look);
    repeat("stamp", Duration.ofMillis(200), () -> outbox.writeMarks() || upkeep.stamp());
    repeat("prune", Duration.ofSeconds(10), () -> upkeep.prune(memory(settings)) || keys.prune());
    repeat("refresh", Duration.ofMillis(20), refresher::refresh);
    if (settings.bloom().enabled()) {
      Worker worker = worker("gate");
      worker.every(Duration.ofMillis(250), new GateKeeper(gate, scan, worker::isClosing)::look);
    }
    warmUp.atStart();
  }

  @Override
  public synchronized void stop() {
    warmUp.close();
    workers.forEach(Worker::close);
    workers.clear();
  }

  @Override
  public synchronized boolean isRunning() {
    return !workers.isEmpty();
  }

  @Override
  public int getPhase() {
    return Membership.PHASE + 1;
  }

  /** Runs a step for as long as it reports more to do, then pauses. */
  private void repeat(String name, Duration pause, BooleanSupplier step) {
    Worker worker = worker(name);
    worker.every(
        pause,
        () -> {
          boolean more = true;
          while (more && !worker.isClosing()) {
            more = step.getAsBoolean();
          }
        });
  }

  private Worker worker(String name) {
    Worker worker = new Worker("balance-" + name);
    workers.add(worker);
    return worker;
  }
}
