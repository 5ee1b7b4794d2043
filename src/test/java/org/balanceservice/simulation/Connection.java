package org.balanceservice.simulation;

import com.google.common.reflect.Reflection;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.Supplier;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;

/** One instance's way to the database. A call that fails may take effect never, now or later. */
public final class Connection {
  private final World world;
  private final Host host;
  private final Host server;
  private long cutUntil;

  Connection(World world, Host host) {
    this.world = world;
    this.host = host;
    this.server = new Host(world, host.name);
  }

  /** Fails every call for this long. */
  public void cut(long nanos) {
    cutUntil = world.scheduler.now() + nanos;
  }

  <T> T to(Class<T> port, T target) {
    return Reflection.newProxy(
        port, (proxy, method, args) -> call(method.getName(), () -> invoke(target, method, args)));
  }

  <T> T call(String name, Supplier<T> effect) {
    return host.call(name, () -> attempt(name, effect));
  }

  private <T> T attempt(String name, Supplier<T> effect) {
    if (!world.isCalm()) {
      world.scheduler.sleep(world.latency());
    }
    Runnable unheard =
        () -> {
          var unused = effect.get();
        };
    if (world.scheduler.now() < cutUntil) {
      throw failure(name, "never");
    } else if (!world.dice.chance(world.weather.databaseFailures())) {
      return effect.get();
    } else if (world.dice.chance(0.4)) {
      throw failure(name, "never");
    } else if (world.dice.chance(0.6)) {
      unheard.run();
      throw failure(name, "now");
    }
    server.start("late call", world.dice.nanosUpTo(2), unheard);
    throw failure(name, "later");
  }

  private Refusal failure(String name, String when) {
    world.count("failed call that takes effect " + when);
    world.trace(host, () -> name + " fails, and takes effect " + when);
    return Problem.DATABASE_UNAVAILABLE.because("The simulated database failed.");
  }

  private Object invoke(Object target, Method method, Object[] args) {
    try {
      Object result = method.invoke(target, args);
      world.trace(
          host,
          () -> method.getName() + (args == null ? "" : Arrays.toString(args)) + " -> " + result);
      return result;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The simulated database is broken", e);
    }
  }
}
