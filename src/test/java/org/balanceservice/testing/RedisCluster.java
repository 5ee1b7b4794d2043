package org.balanceservice.testing;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.cluster.SlotHash;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A Redis Cluster of three masters with a replica each, which fails over after two seconds. */
public final class RedisCluster implements Dependency, AutoCloseable {
  private static final int MASTERS = 3;

  private final List<RedisServer> nodes = new ArrayList<>();

  private RedisCluster(List<String> config) {
    var lines = new ArrayList<>(config);
    lines.add("cluster-enabled yes");
    lines.add("cluster-node-timeout 2000");
    lines.add("cluster-replica-validity-factor 0");
    // A replica that has never been sent anything does not stand for election.
    lines.add("repl-ping-replica-period 1");
    for (int i = 0; i < 2 * MASTERS; i++) {
      RedisServer node = RedisServer.startWith(lines.toArray(String[]::new));
      node.commands().clusterSetConfigEpoch(i + 1);
      nodes.forEach(earlier -> earlier.commands().clusterMeet(Ports.HOST, node.port()));
      nodes.add(node);
    }
    for (int i = 0; i < MASTERS; i++) {
      var slots =
          IntStream.range(
              i * SlotHash.SLOT_COUNT / MASTERS, (i + 1) * SlotHash.SLOT_COUNT / MASTERS);
      nodes.get(i).commands().clusterAddSlots(slots.toArray());
    }
    awaitAll(node -> count(node, "master") == 2 * MASTERS);
    for (int i = 0; i < MASTERS; i++) {
      nodes.get(MASTERS + i).commands().clusterReplicate(nodes.get(i).commands().clusterMyId());
    }
    awaitSettled();
  }

  public static RedisCluster start() {
    return new RedisCluster(List.of());
  }

  public static RedisCluster startWithPassword(String password) {
    return new RedisCluster(List.of("requirepass " + password, "masterauth " + password));
  }

  @Override
  public Map<String, String> settings() {
    var settings = new HashMap<>(nodes.get(0).settings());
    settings.remove("spring.data.redis.host");
    settings.remove("spring.data.redis.port");
    settings.put(
        "spring.data.redis.cluster.nodes",
        nodes.stream().map(RedisServer::address).collect(joining(",")));
    return settings;
  }

  public List<RedisServer> nodes() {
    return List.copyOf(nodes);
  }

  /** The nodes that are masters now. All nodes must be running. */
  public List<RedisServer> masters() {
    return nodes.stream().filter(RedisServer::isPrimary).toList();
  }

  /** Waits until every node serves, knows three replicas, and is a master or in sync with one. */
  public void awaitSettled() {
    awaitAll(
        node ->
            node.commands().clusterInfo().contains("cluster_state:ok")
                && count(node, "slave") == MASTERS
                && (node.isPrimary() || node.isSyncedReplica()));
  }

  private void awaitAll(Predicate<RedisServer> condition) {
    await().atMost(Duration.ofMinutes(2)).until(() -> nodes.stream().allMatch(condition));
  }

  private static long count(RedisServer node, String role) {
    return node.commands().clusterNodes().lines().filter(line -> line.contains(role)).count();
  }

  @Override
  public void close() {
    nodes.forEach(RedisServer::close);
  }
}
