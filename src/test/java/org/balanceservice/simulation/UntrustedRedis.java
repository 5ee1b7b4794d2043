package org.balanceservice.simulation;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.AccountId;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.retry.Deliveries;
import org.balanceservice.store.Outbox;

/**
 * A Redis that may answer with anything it ever held for an account. That covers lost deletes, late
 * stores, old snapshots and failovers alike.
 */
final class UntrustedRedis {
  private final World world;
  private final Map<AccountId, Cached> latest = new HashMap<>();
  private final Map<AccountId, List<Cached>> everHeld = new HashMap<>();
  private final Map<AccountId, Long> lockedUntil = new HashMap<>();

  UntrustedRedis(World world) {
    this.world = world;
  }

  /** One instance's ports. */
  final class Client implements SharedCache, FleetLock, Deliveries {
    private final Host host;

    Client(Host host) {
      this.host = host;
    }

    @Override
    public Map<AccountId, Cached> get(long history, List<AccountId> ids) {
      return host.call("get", () -> fails() ? Map.of() : find(ids));
    }

    @Override
    public CompletableFuture<Void> put(List<Cached> values) {
      return command("put", () -> values.forEach(UntrustedRedis.this::store));
    }

    @Override
    public CompletableFuture<Void> delete(long history, Collection<AccountId> ids) {
      return command("delete", () -> ids.forEach(latest::remove));
    }

    @Override
    public Claim tryLock(long history, List<AccountId> ids) {
      return host.call("tryLock", () -> fails() ? FleetLock.NONE.tryLock(history, ids) : lock(ids));
    }

    @Override
    public CompletableFuture<Void> invalidate(long history, List<Outbox.Row> rows) {
      return delete(history, rows.stream().map(row -> row.change().id()).toList())
          .exceptionally(failure -> null);
    }

    @Override
    public Status status() {
      return new Status("off", 0, 0, 0, 0);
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

  private void store(Cached value) {
    Cached sent = copy(value);
    latest.put(sent.balance().id(), sent);
    everHeld.computeIfAbsent(sent.balance().id(), id -> new ArrayList<>()).add(sent);
  }

  private Map<AccountId, Cached> find(List<AccountId> ids) {
    Dice dice = world.dice;
    Map<AccountId, Cached> found = new HashMap<>();
    for (AccountId id : ids) {
      List<Cached> held = everHeld.get(id);
      if (held != null && dice.chance(world.weather.oldValues())) {
        world.count("old value from Redis");
        found.put(id, copy(dice.chance(0.7) ? dice.recent(held) : dice.oneOf(held)));
      } else if (latest.containsKey(id)) {
        found.put(id, copy(latest.get(id)));
      }
    }
    return found;
  }

  private FleetLock.Claim lock(List<AccountId> ids) {
    long now = world.scheduler.now();
    long until = now + FleetLock.LEASE.toNanos();
    List<AccountId> free =
        ids.stream().filter(id -> lockedUntil.getOrDefault(id, now) <= now).toList();
    free.forEach(id -> lockedUntil.put(id, until));
    if (free.size() < ids.size()) {
      world.count("taken lock");
    }
    return new FleetLock.Claim(free, () -> free.forEach(id -> lockedUntil.remove(id, until)));
  }

  /** Values are mutable, and instances share no memory. */
  private Cached copy(Cached value) {
    long ticket = world.sabotage == Sabotage.FORGED_TICKETS ? Long.MAX_VALUE : value.ticket();
    return new Cached(value.balance(), value.history(), ticket, value.expiresAt());
  }
}
