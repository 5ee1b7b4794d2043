package org.balanceservice.cache;

import com.google.common.util.concurrent.Uninterruptibles;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Heartbeat;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.support.QuietLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/** Runs the heartbeat from before the port opens until after it has closed. */
@Component
final class Membership implements SmartLifecycle, AutoCloseable {
  /** Below the web server's phases, and above those of the connections that this needs. */
  static final int PHASE = 1000;

  private static final Logger log = LoggerFactory.getLogger(Membership.class);
  private static final Duration AFTER_FAILURE = Duration.ofMillis(50);
  private static final Duration FIRST_LEASE_WAIT = Duration.ofSeconds(60);

  private final QuietLog failures = new QuietLog(log);
  private final Freshness freshness;
  private final Heartbeat heartbeat;
  private final CompletableFuture<Void> leased = new CompletableFuture<>();

  /** Its own, so that no other work can cost the instance its lease. */
  private final Thread thread = new Thread(this::beat, "balance-heartbeat");

  private volatile boolean stopping;
  private volatile boolean running;

  Membership(Freshness freshness, Heartbeat heartbeat, ApplicationEventPublisher events) {
    this.freshness = freshness;
    this.heartbeat = heartbeat;
    // A failed beat is repeated. If even that fails, only a restart brings the lease back.
    thread.setUncaughtExceptionHandler(
        (ended, failure) -> {
          AvailabilityChangeEvent.publish(events, this, LivenessState.BROKEN);
          AvailabilityChangeEvent.publish(events, this, ReadinessState.REFUSING_TRAFFIC);
          log.error("The heartbeat has ended", failure);
        });
  }

  /**
   * A new timeline must be quiet for a lease, which passes while the rest of the service starts.
   */
  @PostConstruct
  void beginBeating() {
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void start() {
    if (!Time.SYSTEM.await(leased, System.nanoTime() + FIRST_LEASE_WAIT.toNanos())) {
      throw new IllegalStateException(
          "The database granted no lease within " + FIRST_LEASE_WAIT.toSeconds() + " s");
    }
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    close();
  }

  /** Also ends a heartbeat whose application failed to start. */
  @Override
  public void close() {
    if (stopping) {
      return;
    }
    stopping = true;
    heartbeat.stop();
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(5));
    try {
      heartbeat.leave();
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
    while (!stopping) {
      try {
        Duration pause = heartbeat.beat();
        if (!leased.isDone() && freshness.isHeld()) {
          leased.complete(null);
        }
        heartbeat.rest(pause);
      } catch (RuntimeException | Error e) {
        failures.warn("The heartbeat failed", e);
        Time.SYSTEM.sleep(AFTER_FAILURE);
      }
    }
  }
}
