package org.balanceservice.service;

import com.google.common.base.Ascii;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.concurrent.QuietLog;
import org.balanceservice.concurrent.Worker;
import org.balanceservice.freshness.Floors;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Heartbeat;
import org.balanceservice.freshness.Time;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.store.Database;
import org.balanceservice.store.Pool;
import org.balanceservice.store.SqlLedger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Keeps this instance in the fleet from before the port opens until after it has closed. */
@Component
final class Membership implements SmartLifecycle {
  /** Below the web server's phases, and above those of the connections that this needs. */
  static final int PHASE = 1000;

  private static final Logger log = LoggerFactory.getLogger(Membership.class);
  private static final int MAX_ENTRIES_PER_BEAT = 30_000;
  private static final int MAX_FLOORS = 400_000;
  private static final Duration AFTER_FAILURE = Duration.ofMillis(50);
  private static final Duration FIRST_LEASE_WAIT = Duration.ofSeconds(60);

  private final QuietLog failures = new QuietLog(log);
  private final Freshness freshness;
  private final Heartbeat heartbeat;
  private final Worker beater = new Worker("balance-heartbeat");
  private final CompletableFuture<Void> leased = new CompletableFuture<>();
  private final CompletableFuture<Void> stopping = new CompletableFuture<>();
  private volatile boolean running;

  Membership(Freshness freshness, Database database, BalanceSettings settings) {
    SecureRandom random = new SecureRandom();
    this.freshness = freshness;
    this.heartbeat =
        new Heartbeat(
            freshness,
            new SqlLedger(database, Pool.HEARTBEAT),
            Time.SYSTEM,
            () -> random.nextLong(1, Long.MAX_VALUE),
            new Heartbeat.Options(
                name(),
                settings.lease(),
                MAX_ENTRIES_PER_BEAT,
                new Floors.Limits(Chores.memory(settings), MAX_FLOORS)));
  }

  @Override
  public void start() {
    running = true;
    beater.execute(this::beat);
    if (!Time.SYSTEM.await(leased, System.nanoTime() + FIRST_LEASE_WAIT.toNanos())) {
      stop();
      throw new IllegalStateException(
          "The database granted no lease within " + FIRST_LEASE_WAIT.toSeconds() + " s");
    }
  }

  @Override
  public void stop() {
    running = false;
    stopping.complete(null);
    beater.close();
    try {
      heartbeat.stop();
    } catch (RuntimeException e) {
      failures.warn("Could not leave the fleet; the others will notice within a lease", e);
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }

  private void beat() {
    while (!stopping.isDone()) {
      Duration pause = AFTER_FAILURE;
      try {
        pause = heartbeat.beat();
      } catch (RuntimeException | OutOfMemoryError e) {
        failures.warn("The heartbeat failed", e);
      }
      if (freshness.isHeld()) {
        leased.complete(null);
      }
      Time.SYSTEM.await(stopping, System.nanoTime() + pause.toNanos());
    }
  }

  private static String name() {
    String host;
    try {
      host = InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      host = "unknown";
    }
    return Ascii.truncate(host, 200, "") + "/" + ProcessHandle.current().pid();
  }
}
