package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.cache.redis.Samples.TIMELINE;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;
import static org.balanceservice.cache.redis.Samples.value;
import static org.balanceservice.cache.redis.Samples.valueKey;

import com.google.common.collect.Maps;
import io.lettuce.core.RedisCommandExecutionException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.balanceservice.testing.Certificate;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.RedisCluster;
import org.balanceservice.testing.RedisSentinels;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
      // Its loss also takes away the usual way for messages.
      RedisServer doomed =
          cluster.masters().stream()
              .filter(RedisTopologiesIT::holdsTheChannel)
              .findAny()
              .orElseThrow();
      var survivors = cluster.nodes().stream().filter(node -> node != doomed).toList();
      var ids = ids("_+|=~spread" + "x".repeat(115), 30);
      eventually()
          .untilAsserted(() -> pair.a().cache().put(Maps.toMap(ids, id -> value(1))).join());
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
              () -> assertThat(pair.b().cache().get(TIMELINE, ids).join()).containsOnlyKeys(kept));
      assertThatThrownBy(pair.a().cache().delete(TIMELINE, ids)::join)
          .isInstanceOf(CompletionException.class);
      pair.a().awaitSharedValues(pair.b(), kept);
      pair.a().awaitMessage(pair.b());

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
            "user app on >secret " + RedisSettingsIT.ACL + " +cluster|nodes +info +evalsha")) {
      node.commands().clusterAddSlots(IntStream.range(0, 16_384).toArray());
      var settings = new HashMap<>(node.settings());
      settings.put("spring.data.redis.cluster.nodes", removeAddress(settings));
      settings.put("spring.data.redis.username", "app");
      settings.put("spring.data.redis.password", "secret");

      assertWorks(() -> settings);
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

      assertWorks(() -> settings);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cluster-announce-hostname localhost", "cluster-announce-ip 127.0.0.1"})
  void aClusterIsReachedOverTlsWhenItsCertificatesHoldOnlyHostNames(String announcement) {
    var certificate = Certificate.forNames("dns:localhost");
    String[] config = {"cluster-enabled yes", "tls-cluster yes", announcement};
    try (var first = RedisServer.startWithTls(certificate, config);
        var second = RedisServer.startWithTls(certificate, config)) {
      var settings = new HashMap<>(first.settings());
      String seed = removeAddress(settings).replace(Ports.HOST, "localhost");
      String otherPort = second.settings().get("spring.data.redis.port");
      first.commands().clusterAddSlots(IntStream.range(0, 8192).toArray());
      second.commands().clusterAddSlots(IntStream.range(8192, 16_384).toArray());
      first.commands().clusterMeet(Ports.HOST, Integer.parseInt(otherPort));
      settings.put("spring.data.redis.cluster.nodes", seed + ",localhost:" + otherPort);

      assertWorks(() -> settings);
    }
  }

  @Test
  void aClustersNodeThatIsGivenAsTheHostIsDownAndTheLogSaysWhy() {
    try (var node = RedisServer.startWith("cluster-enabled yes")) {
      node.commands().clusterAddSlots(IntStream.range(0, 16_384).toArray());
      eventually().until(() -> node.commands().clusterInfo().contains("cluster_state:ok"));

      var warnings =
          Warnings.during(
              () -> {
                try (var instance = RedisClientSide.of(Pair.patient(node))) {
                  instance.bean(GuardedRedis.class).probe();
                  assertThat(instance.status().state()).isEqualTo("down");
                }
              });
      assertThat(warnings)
          .anyMatch(line -> line.getFormattedMessage().contains("spring.data.redis.cluster.nodes"));
    }
  }

  private static boolean holdsTheChannel(RedisServer master) {
    try {
      return master.commands().exists("balance:beats") == 0;
    } catch (RedisCommandExecutionException moved) {
      return false;
    }
  }

  private static void assertWorks(Dependency redis) {
    try (var pair = Pair.connectedTo(redis)) {
      pair.awaitWorking();
    }
  }

  private static String removeAddress(Map<String, String> settings) {
    return settings.remove("spring.data.redis.host")
        + ":"
        + settings.remove("spring.data.redis.port");
  }
}
