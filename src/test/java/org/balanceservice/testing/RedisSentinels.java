package org.balanceservice.testing;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.RedisURI;
import io.lettuce.core.sentinel.api.sync.RedisSentinelCommands;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A Redis primary and its replica, watched by three Sentinels that fail over after a second. */
public final class RedisSentinels implements Dependency, AutoCloseable {
  private static final String NAME = "balance";

  private final List<RedisServer> nodes;
  private final List<RedisServer> sentinels = new ArrayList<>();
  private final Map<String, String> settings = new HashMap<>();

  private RedisSentinels(String password) {
    String[] config =
        password == null
            ? new String[0]
            : new String[] {"requirepass " + password, "masterauth " + password};
    RedisServer primary = RedisServer.startWith(config);
    nodes = List.of(primary, primary.startReplica(config));
    var watch = new ArrayList<String>();
    watch.add("sentinel monitor %s %s %d 2".formatted(NAME, Ports.HOST, primary.port()));
    watch.add("sentinel down-after-milliseconds " + NAME + " 1000");
    watch.add("sentinel failover-timeout " + NAME + " 3000");
    if (password != null) {
      watch.add("sentinel auth-pass " + NAME + " " + password);
      settings.put("spring.data.redis.password", password);
    }
    for (int i = 0; i < 3; i++) {
      sentinels.add(RedisServer.startSentinel(watch));
    }
    settings.put("spring.data.redis.sentinel.master", NAME);
    settings.put(
        "spring.data.redis.sentinel.nodes",
        sentinels.stream().map(RedisServer::address).collect(joining(",")));
    awaitSettled();
  }

  public static RedisSentinels start() {
    return new RedisSentinels(null);
  }

  /** The password guards the primary and the replica, not the Sentinels. */
  public static RedisSentinels startWithPassword(String password) {
    return new RedisSentinels(password);
  }

  @Override
  public Map<String, String> settings() {
    return Map.copyOf(settings);
  }

  /** The node that the first Sentinel now names as the primary. */
  public RedisServer primary() {
    var address = (InetSocketAddress) ask(sentinels.get(0), s -> s.getMasterAddrByName(NAME));
    return nodes.get(nodes.get(0).port() == address.getPort() ? 0 : 1);
  }

  public RedisServer replica() {
    return nodes.get(1 - nodes.indexOf(primary()));
  }

  /** Asks for a failover with the primary alive, so that it is demoted. Returns at once. */
  public void failOver() {
    ask(sentinels.get(0), sentinel -> sentinel.failover(NAME));
  }

  /** Waits until the replica is in sync and each Sentinel knows it and the other Sentinels. */
  public void awaitSettled() {
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(() -> replica().isSyncedReplica() && sentinels.stream().allMatch(this::knowsAll));
  }

  private boolean knowsAll(RedisServer sentinel) {
    return ask(sentinel, s -> s.master(NAME)).get("num-other-sentinels").equals("2")
        && ask(sentinel, s -> s.replicas(NAME)).stream()
            .anyMatch(replica -> replica.get("flags").equals("slave"));
  }

  private static <T> T ask(
      RedisServer sentinel, Function<RedisSentinelCommands<String, String>, T> question) {
    try (var connection =
        RedisServer.CLIENT.connectSentinel(RedisURI.create(Ports.HOST, sentinel.port()))) {
      return question.apply(connection.sync());
    }
  }

  @Override
  public void close() {
    sentinels.forEach(RedisServer::close);
    nodes.forEach(RedisServer::close);
  }
}
