package org.balanceservice.bench;

import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.balanceservice.testing.RedisServer;
import org.jspecify.annotations.Nullable;

/** One target on a table of its own: its instances, and how full their caches are. */
final class Deployment implements AutoCloseable {
  /** Ours keeps an entry for at least 8 minutes, and none should expire in the middle of a row. */
  private static final Duration REFILL_AFTER = Duration.ofMinutes(6);

  private static final String UNLINK_OUR_VALUES =
      "for _, key in ipairs(redis.call('keys', 'balance:*:value:*')) do redis.call('unlink', key) end";

  private static final int FILL_CONNECTIONS = 16;
  private static final int FILL_SECONDS = 600;

  final Target target;
  private final Function<Map<String, String>, Server> launcher;
  private final Wrk wrk;
  private final RedisServer redis;
  private final List<Server> servers = new ArrayList<>();
  private @Nullable Instant cachingSince;
  private boolean full;

  Deployment(
      Target target, Function<Map<String, String>, Server> launcher, Wrk wrk, RedisServer redis) {
    this.redis = redis;
    this.target = target;
    this.launcher = launcher;
    this.wrk = wrk;
  }

  /** Starts an instance, and returns when it says that it is ready. */
  Server addInstance() {
    return addInstance(Map.of());
  }

  /** The same, with settings that replace the deployment's. */
  Server addInstance(Map<String, String> own) {
    Server server = launcher.apply(own);
    server.awaitReady();
    servers.add(server);
    full = false;
    return server;
  }

  /** Starts or stops instances until there are this many, with all their parts up. */
  Deployment scaleTo(int instances) {
    while (servers.size() > instances) {
      servers.remove(servers.size() - 1).close();
    }
    while (servers.size() < instances) {
      addInstance();
    }
    if (target == Target.OURS) {
      servers.forEach(Server::awaitHealthy);
    }
    return this;
  }

  void stopFirst() {
    servers.remove(0).close();
  }

  List<Server> servers() {
    return List.copyOf(servers);
  }

  Server first() {
    return servers.get(0);
  }

  /** Reads every account on every instance, unless all are cached already. */
  void fill() {
    if (cachingSince == null) {
      cachingSince = Instant.now();
    } else if (target == Target.OURS && cachingSince.plus(REFILL_AFTER).isBefore(Instant.now())) {
      flush();
    }
    if (full || !target.caches()) {
      return;
    }
    for (Server server : servers) {
      wrk.start(server, Load.COLD.script, FILL_CONNECTIONS, FILL_SECONDS, 0).get().requireRight();
    }
    full = true;
  }

  /** Reads the first accounts on one instance, a hundred to a request. */
  static void fillInBulk(Server server, int accounts) {
    new Wrk(accounts).start(server, "every_hundred", 4, FILL_SECONDS, 0).get().requireRight();
  }

  void flush() {
    servers.forEach(Server::flush);
    if (target == Target.OURS) {
      // Its flush only outdates what Redis holds.
      redis.commands().eval(UNLINK_OUR_VALUES, ScriptOutputType.STATUS);
    }
    cachingSince = Instant.now();
    full = false;
  }

  /** Notes that writes have taken entries out of the caches. */
  void disturb() {
    full = false;
  }

  @Override
  public void close() {
    scaleTo(0);
  }
}
