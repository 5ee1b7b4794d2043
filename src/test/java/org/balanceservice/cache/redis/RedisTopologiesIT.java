package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.cache.redis.Samples.HISTORY;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;
import static org.balanceservice.cache.redis.Samples.value;
import static org.balanceservice.cache.redis.Samples.valueKey;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.balanceservice.testing.Certificate;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.RedisCluster;
import org.balanceservice.testing.RedisSentinels;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.Test;

class RedisTopologiesIT {
  @Test
  void sentinelsNewPrimaryIsFoundWhenTheOldOneFreezes() {
    try (var sentinels = RedisSentinels.startWithPassword("secret");
        var pair = Pair.connectedTo(sentinels)) {
      pair.awaitWorking();
      RedisServer replica = sentinels.replica();

      sentinels.primary().freeze();

      pair.awaitWorking();
      assertThat(replica.isPrimary()).isTrue();
      assertThat(replica.commands().info("commandstats")).doesNotContain("cmdstat_wait");
    }
  }

  @Test
  void aFrozenClusterMasterLeavesTheOthersInUseUntilItsReplicaTakesOver() {
    try (var cluster = RedisCluster.startWithPassword("secret");
        var pair = Pair.connectedTo(cluster)) {
      pair.awaitWorking();
      // The master with the lowest address is the one that carries the notices.
      RedisServer doomed =
          cluster.masters().stream().min(Comparator.comparing(RedisServer::address)).orElseThrow();
      var survivors = cluster.nodes().stream().filter(node -> node != doomed).toList();
      var ids = ids("spread", 30);
      eventually()
          .untilAsserted(
              () -> pair.a().cache().put(ids.stream().map(id -> value(id, 1)).toList()).join());
      var lost = doomed.commands().keys("*spread*");
      var kept = ids.stream().filter(id -> !lost.contains(valueKey(id))).toList();
      for (RedisServer node : survivors) {
        node.commands().configSet("cluster-require-full-coverage", "no");
        node.commands().configSet("cluster-replica-no-failover", "yes");
      }

      doomed.freeze();

      eventually().until(() -> pair.a().status().state().equals("down"));
      eventually()
          .untilAsserted(
              () -> assertThat(pair.b().cache().get(HISTORY, ids)).containsOnlyKeys(kept));
      assertThatThrownBy(pair.a().cache().delete(HISTORY, ids)::join)
          .isInstanceOf(CompletionException.class);
      pair.a().awaitSharedValues(pair.b(), kept);
      pair.a().awaitConfirmation(pair.b());

      survivors.forEach(node -> node.commands().configSet("cluster-replica-no-failover", "no"));

      pair.awaitWorking();
      eventually().until(() -> pair.a().status().state().equals("up"));
      for (RedisServer node : survivors) {
        assertThat(node.commands().info("commandstats")).doesNotContain("cmdstat_wait");
      }
    }
  }

  @Test
  void aClusterIsReachedOverTlsAsANamedUser() {
    var certificate = Certificate.create();
    try (var node =
        RedisServer.startWithTls(
            certificate,
            "cluster-enabled yes",
            "tls-cluster yes",
            "cluster-announce-ip 127.0.0.1",
            "requirepass other",
            "user app on >secret " + RedisSettingsIT.ACL + " +cluster|nodes +info")) {
      node.commands().clusterAddSlots(IntStream.range(0, 16_384).toArray());
      var settings = new HashMap<>(node.settings());
      settings.put("spring.data.redis.cluster.nodes", removeAddress(settings));
      settings.put("spring.data.redis.username", "app");
      settings.put("spring.data.redis.password", "secret");

      assertWorksAndDrills(() -> settings, node);
    }
  }

  @Test
  void aSentinelIsReachedOverTlsWithAPasswordOfItsOwn() {
    var certificate = Certificate.create();
    try (var primary = RedisServer.startWithTls(certificate, "requirepass secret");
        var sentinel =
            RedisServer.startSentinelWithTls(
                certificate,
                "requirepass other",
                "sentinel monitor balance 127.0.0.1 %s 1"
                    .formatted(primary.settings().get("spring.data.redis.port")),
                "sentinel auth-pass balance secret")) {
      var settings = new HashMap<>(sentinel.settings());
      settings.put("spring.data.redis.sentinel.nodes", removeAddress(settings));
      settings.put("spring.data.redis.sentinel.master", "balance");
      settings.put("spring.data.redis.sentinel.password", "other");
      settings.put("spring.data.redis.password", "secret");

      assertWorksAndDrills(() -> settings, primary);
    }
  }

  private static void assertWorksAndDrills(Dependency redis, RedisServer primary) {
    try (var pair = Pair.connectedTo(redis)) {
      eventually()
          .untilAsserted(
              () -> {
                primary.commands().configResetstat();
                pair.a().drill();
                assertThat(primary.commands().info("commandstats"))
                    .contains("cmdstat_quit:calls=2,");
              });
      pair.awaitWorking();
    }
  }

  private static String removeAddress(Map<String, String> settings) {
    return settings.remove("spring.data.redis.host")
        + ":"
        + settings.remove("spring.data.redis.port");
  }
}
