package org.balanceservice.simulation;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.balanceservice.cache.freshness.Time;

/** One process: its clocks, and the points at which its activities may stall. */
public final class Host implements Time {
  /** Two hosts then differ by less than the 1% that the protocol allows. */
  private static final double DRIFT = 0.004;

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  final String name;
  private final World world;
  private final Scheduler scheduler;
  private final Scheduler.Fate fate = new Scheduler.Fate();
  private final double rate;
  private final long origin;
  private final Map<String, Runnable> beforeOnce = new HashMap<>();
  private final Map<String, Runnable> afterOnce = new HashMap<>();
  private long suspended;
  private long wallOffset;

  Host(World world, String name) {
    this.world = world;
    this.scheduler = world.scheduler;
    this.name = name;
    double drift = world.sabotage == Sabotage.CLOCKS_DRIFT_APART ? 0.4 : DRIFT;
    this.rate = world.isCalm() ? 1 : 1 + world.dice.oneOf(-drift, 0, drift);
    // The monotonic clock may start anywhere, and wrap around.
    this.origin = world.dice.chance(0.2) ? Long.MAX_VALUE - world.dice.nanos(5) : -world.dice.id();
    this.wallOffset = 1_700_000_000_000L + world.dice.below(200);
  }

  /** Has something happen just before the next call of a port's method. */
  public void before(String call, Runnable event) {
    beforeOnce.put(call, event);
  }

  /** Has something happen just after the next call of a port's method has taken effect. */
  public void after(String call, Runnable event) {
    afterOnce.put(call, event);
  }

  /** Stops the process and its monotonic clock. */
  public void suspend(long nanos) {
    if (freeze(nanos)) {
      suspended += nanos;
    }
  }

  /** Stops the process while its clocks run on. Returns false if it is stopped already. */
  public boolean freeze(long nanos) {
    if (fate.frozenUntil > scheduler.now()) {
      return false;
    }
    fate.frozenUntil = scheduler.now() + nanos;
    return true;
  }

  void stepWallClock(long millis) {
    wallOffset += millis;
  }

  void crash() {
    fate.dead = true;
  }

  boolean isDead() {
    return fate.dead;
  }

  public void start(String kind, long delay, Runnable work) {
    scheduler.start(fate, kind, delay, work);
  }

  /** Makes a call that may stall on its way in and on its way out. */
  <T> T call(String call, Supplier<T> effect) {
    pass(call, beforeOnce, World.Side.BEFORE);
    T result = effect.get();
    pass(call, afterOnce, World.Side.AFTER);
    return result;
  }

  void run(String call, Runnable effect) {
    var unused =
        call(
            call,
            () -> {
              effect.run();
              return call;
            });
  }

  @Override
  public long nanos() {
    return call("nanos", this::monotonic);
  }

  @Override
  public long millis() {
    return call("millis", () -> wallOffset + (long) (scheduler.now() * rate) / 1_000_000);
  }

  @Override
  public boolean await(CompletableFuture<?> event, long deadline) {
    return call(
        "await",
        () -> {
          while (!event.isDone() && deadline - monotonic() > 0) {
            scheduler.await(event, untilReached(deadline));
          }
          return event.isDone();
        });
  }

  @Override
  public CompletableFuture<Boolean> within(CompletableFuture<?> event, long deadline) {
    CompletableFuture<Boolean> inTime = event.handle((result, failure) -> true);
    run("within", () -> expire(inTime, deadline));
    return inTime;
  }

  /** A suspend stops the monotonic clock, so the timer may have to be set again. */
  private void expire(CompletableFuture<Boolean> inTime, long deadline) {
    if (deadline - monotonic() <= 0) {
      inTime.complete(false);
    } else if (!inTime.isDone()) {
      start("timer", untilReached(deadline), () -> expire(inTime, deadline));
    }
  }

  /** Waits for the result, or throws its failure. */
  public <T> T join(CompletableFuture<T> result) {
    if (!await(result, monotonic() + LONGEST_WAIT.toNanos())) {
      throw new AssertionError("No end: " + name + " waits in vain");
    }
    try {
      return result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }

  private long monotonic() {
    return origin + (long) ((scheduler.now() - suspended) * rate);
  }

  private long untilReached(long deadline) {
    return Math.max(0, (long) ((deadline - monotonic()) / rate)) + 1;
  }

  private void pass(String call, Map<String, Runnable> events, World.Side side) {
    scheduler.haltIfDead();
    Runnable event = events.remove(call);
    if (event != null) {
      event.run();
    }
    long pause = world.pauseAt(call, side);
    if (pause > 0) {
      world.trace(this, () -> "stalls %d ms %s %s".formatted(pause / 1_000_000, side, call));
      scheduler.sleep(pause);
    }
  }
}
