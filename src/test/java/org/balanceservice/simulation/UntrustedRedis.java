package org.balanceservice.simulation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.Source;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.invalidation.Invalidator;

/**
 * A Redis that may answer with anything it ever held for an account. That covers lost deletes, late
 * stores, old snapshots and failovers alike.
 */
final class UntrustedRedis {
  private final World world;
  private final Map<String, Cached> latest = new HashMap<>();
  private final Map<String, List<Cached>> everHeld = new HashMap<>();
  private final Map<String, Long> lockedUntil = new HashMap<>();

  UntrustedRedis(World world) {
    this.world = world;
  }

  /** One instance's ports. */
  final class Client implements SharedCache, FleetLock, Invalidator {
    private final Host host;

    Client(Host host) {
      this.host = host;
    }

    @Override
    public CompletableFuture<Map<String, Cached>> get(long timeline, List<String> ids) {
      CompletableFuture<Map<String, Cached>> reply = new CompletableFuture<>();
      Runnable arrival =
          () -> reply.complete(host.call("get", () -> fails() ? Map.of() : find(timeline, ids)));
      // Most replies take no time, since each that does costs a switch of threads.
      if (!world.isCalm() && world.dice.chance(0.3)) {
        host.start("redis", world.latency(), arrival);
      } else {
        arrival.run();
      }
      return reply;
    }

    @Override
    public CompletableFuture<Void> put(Map<String, Cached> values) {
      return command("put", () -> values.forEach(UntrustedRedis.this::store));
    }

    @Override
    public CompletableFuture<Void> delete(long timeline, Collection<String> ids) {
      return command("delete", () -> ids.forEach(latest::remove));
    }

    @Override
    public Claim tryLock(long timeline, List<String> ids) {
      return host.call(
          "tryLock", () -> fails() ? FleetLock.NONE.tryLock(timeline, ids) : lock(ids));
    }

    @Override
    public CompletableFuture<Void> invalidate(long timeline, List<Change> changes) {
      return delete(timeline, changes.stream().map(Change::id).toList())
          .exceptionally(failure -> null);
    }

    private CompletableFuture<Void> command(String name, Runnable effect) {
      CompletableFuture<Void> done = new CompletableFuture<>();
      Runnable arrival =
          () -> {
            if (fails()) {
              done.completeExceptionally(new IllegalStateException("The simulated Redis failed"));
            } else {
              effect.run();
              done.complete(null);
            }
          };
      host.run(name, () -> host.start("redis", world.latency(), arrival));
      return done;
    }
  }

  private boolean fails() {
    return world.dice.chance(world.weather.redisFailures());
  }

  private void store(String id, Cached value) {
    Cached sent = copy(value, value.timeline());
    latest.put(id, sent);
    everHeld.computeIfAbsent(id, first -> new ArrayList<>()).add(sent);
  }

  private Map<String, Cached> find(long timeline, List<String> ids) {
    Dice dice = world.dice;
    Map<String, Cached> found = new HashMap<>();
    for (String id : ids) {
      List<Cached> held = everHeld.get(id);
      if (held != null && dice.chance(world.weather.oldValues())) {
        world.count("old value from Redis");
        found.put(id, copy(dice.chance(0.7) ? dice.recent(held) : dice.oneOf(held), timeline));
      } else if (latest.containsKey(id)) {
        found.put(id, copy(latest.get(id), timeline));
      }
    }
    return found;
  }

  private FleetLock.Claim lock(List<String> ids) {
    long now = world.scheduler.now();
    long until = now + FleetLock.LEASE.toNanos();
    List<String> free =
        ids.stream().filter(id -> lockedUntil.getOrDefault(id, now) <= now).toList();
    free.forEach(id -> lockedUntil.put(id, until));
    if (free.size() < ids.size()) {
      world.count("taken lock");
    }
    return new FleetLock.Claim(free, () -> free.forEach(id -> lockedUntil.remove(id, until)));
  }

  /** Values are mutable, and instances share no memory. */
  private Cached copy(Cached value, long asked) {
    long ticket = world.sabotage == Sabotage.REDIS_FORGES_TICKETS ? Long.MAX_VALUE : value.ticket();
    long timeline = world.sabotage == Sabotage.REDIS_FORGES_TIMELINES ? asked : value.timeline();
    return new Cached(
        new Source.Stored(value.version(), value.body(), 0), timeline, ticket, value.expiresAt());
  }
}
