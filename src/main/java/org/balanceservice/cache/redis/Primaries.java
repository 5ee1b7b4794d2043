package org.balanceservice.cache.redis;

import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A breaker for each server that takes writes, so that one sick master of a Cluster leaves the
 * others in use. Lettuce routes the commands, and its slot map tells whose breaker a key is behind.
 */
final class Primaries {
  /** A server, with keys that it holds and that nobody stores. */
  record Primary(Breaker breaker, List<String> probeKeys) {
    boolean isUp() {
      return breaker.isClosed();
    }

    byte[][] rawProbeKeys() {
      return probeKeys.stream().map(RedisKeys::bytes).toArray(byte[][]::new);
    }
  }

  private final RedisKeys keys;

  /** The only primary. In a Cluster it stands for the slots that have no master, and stays down. */
  private final Primary sole;

  private volatile Map<String, Primary> masters = Map.of();
  private volatile @Nullable Partitions slots;

  Primaries(RedisKeys keys) {
    this.keys = keys;
    // Two keys, so that a Cluster's node that was given as a plain host gives itself away.
    sole = new Primary(new Breaker("Redis"), List.of(keys.probe(0), keys.probe(1)));
  }

  Primary of(byte[] key) {
    Partitions cluster = slots;
    RedisClusterNode node = cluster == null ? null : cluster.getMasterBySlot(SlotHash.getSlot(key));
    return node == null ? sole : masters.getOrDefault(node.getNodeId(), sole);
  }

  <T> Map<Primary, List<T>> split(List<T> items, Function<T, byte[]> keyOf) {
    if (slots == null) {
      return items.isEmpty() ? Map.of() : Map.of(sole, items);
    }
    Map<Primary, List<T>> shares = new HashMap<>();
    for (T item : items) {
      shares.computeIfAbsent(of(keyOf.apply(item)), primary -> new ArrayList<>()).add(item);
    }
    return shares;
  }

  Collection<Primary> all() {
    Map<String, Primary> known = masters;
    return known.isEmpty() ? List.of(sole) : known.values();
  }

  List<Primary> up() {
    return all().stream().filter(Primary::isUp).toList();
  }

  boolean areAllUp() {
    return all().stream().allMatch(Primary::isUp);
  }

  /** Takes a Cluster's masters from its slot map, and keeps the breakers of those it knows. */
  void follow(Partitions cluster) {
    Map<String, Primary> next = new HashMap<>();
    for (RedisClusterNode node : cluster) {
      if (node.is(RedisClusterNode.NodeFlag.UPSTREAM) && !node.hasNoSlots()) {
        Primary known = masters.get(node.getNodeId());
        String name = "Redis at " + node.getUri().getHost() + ":" + node.getUri().getPort();
        Breaker breaker = known == null ? new Breaker(name) : known.breaker();
        next.put(node.getNodeId(), new Primary(breaker, probeKeyOf(node)));
      }
    }
    if (next.isEmpty()) {
      throw new IllegalStateException("No master of the Cluster has a slot");
    }
    masters = next;
    slots = cluster;
  }

  private List<String> probeKeyOf(RedisClusterNode node) {
    return IntStream.iterate(0, number -> number + 1)
        .mapToObj(keys::probe)
        .filter(key -> node.hasSlot(SlotHash.getSlot(key)))
        .limit(1)
        .toList();
  }
}
