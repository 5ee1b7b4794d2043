package org.balanceservice.simulation;

import java.util.function.Function;
import org.balanceservice.cache.freshness.WrongTimeline;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;

/** One pool's way to the database. A call that fails may take effect never, now or later. */
public final class Connection {
  private final World world;
  private final Host host;
  private long cutUntil;
  private Database replaced;
  private long lingersUntil;

  Connection(World world, Host host) {
    this.world = world;
    this.host = host;
  }

  /** Fails every call for this long. */
  public void cut(long nanos) {
    cutUntil = world.scheduler.now() + nanos;
  }

  /** Stays on the present server for this long, even once it is replaced and only answers reads. */
  public void linger(long nanos) {
    replaced = world.database();
    lingersUntil = world.scheduler.now() + nanos;
  }

  <T> T call(String name, Function<Database, T> statement) {
    return host.call(name, () -> attempt(name, statement));
  }

  private <T> T attempt(String name, Function<Database, T> statement) {
    // Most calls take no time, since each that does costs a switch of threads.
    if (!world.isCalm() && world.dice.chance(0.2)) {
      world.scheduler.sleep(world.latency());
    }
    Database server = world.scheduler.now() < lingersUntil ? replaced : world.database();
    if (world.scheduler.now() < cutUntil) {
      throw failure(name, "never");
    } else if (!world.dice.chance(world.weather.databaseFailures())) {
      T result = statement.apply(server);
      if (!server.equals(world.database())) {
        world.count("answer from a replaced server");
      }
      world.trace(host, () -> name + " -> " + result);
      return result;
    } else if (world.dice.chance(0.4)) {
      throw failure(name, "never");
    } else if (world.dice.chance(0.6)) {
      runUnheard(statement, server);
      throw failure(name, "now");
    }
    world.servers.start("late call", world.dice.nanosUpTo(2), () -> runUnheard(statement, server));
    throw failure(name, "later");
  }

  private void runUnheard(Function<Database, ?> statement, Database server) {
    try {
      var unused = statement.apply(server);
    } catch (Refusal | WrongTimeline e) {
      world.trace(host, () -> "nobody hears: " + e.getMessage());
    }
  }

  private Refusal failure(String name, String when) {
    world.count("failed call that takes effect " + when);
    world.trace(host, () -> name + " fails, and takes effect " + when);
    return Problem.DATABASE_UNAVAILABLE.because("The simulated database failed.");
  }
}
