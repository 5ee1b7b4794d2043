package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.lockKey;
import static org.balanceservice.cache.redis.Samples.value;
import static org.balanceservice.cache.redis.Samples.valueKey;

import java.util.List;
import java.util.Map;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Messenger;
import org.balanceservice.testing.Certificate;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisSettingsIT {
  /** As in docs/redis-and-kafka.md. */
  static final String ACL =
      "~balance:* &balance:* +mget +set +del +publish +subscribe +unsubscribe +eval +exists +hexists +hincrby"
          + " +hdel +pexpire +pttl +ping +select +client|setname";

  @Test
  void withNoAddressRedisIsOff() {
    var settings = Map.of("spring.data.redis.timeout", "1s");
    try (var instance = RedisClientSide.of(() -> settings)) {
      assertThat(instance.cache()).isSameAs(SharedCache.NONE);
      assertThat(instance.bean(FleetLock.class)).isSameAs(FleetLock.NONE);
      assertThat(instance.bean(Messenger.class)).isSameAs(Messenger.NONE);
      assertThat(instance.status().state()).isEqualTo("off");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "masterreplica.nodes[0], 127.0.0.1:1, masterreplica",
    "lettuce.read-from, replica, lettuce.read-from",
    "lettuce.pool.max-active, 4, lettuce.pool",
    "jedis.pool.max-active, 4, jedis",
    "client-type, jedis, client-type",
    "listener.recovery.delay, 1s, listener",
    "timeout, 0, timeout",
    "database, 2, database"
  })
  void aSettingThatWouldHaveNoEffectIsRefusedByName(String name, String value, String named) {
    var settings =
        Map.of(
            "spring.data.redis.cluster.nodes",
            "127.0.0.1:" + Ports.free(),
            "spring.data.redis." + name,
            value);

    assertThatThrownBy(() -> RedisClientSide.of(() -> settings))
        .rootCause()
        .hasMessageContaining("spring.data.redis." + named);
  }

  @Test
  void theNamespaceStartsEveryKeyAndChannel() {
    String acl = ACL.replace("balance:", "wallet:");
    try (var redis = RedisServer.startWith("user app on >secret " + acl)) {
      var settings =
          Map.of(
              "spring.data.redis.url",
              "redis://app:secret@" + redis.address(),
              "balance.namespace",
              "wallet");
      try (var pair = Pair.connectedTo(() -> settings)) {
        pair.awaitWorking();
      }
    }
  }

  @Test
  void aCertificateForAnotherHostIsRefusedUnlessThatCheckIsOff() {
    try (var redis = RedisServer.startWithTls(Certificate.forNames("dns:localhost"))) {
      try (var instance = RedisClientSide.of(redis)) {
        assertThat(instance.status().state()).isEqualTo("down");
      }
      var lenient = Pair.with(redis, Map.of("spring.data.redis.ssl.verify-hostname", "false"));
      try (var pair = Pair.connectedTo(lenient)) {
        pair.awaitWorking();
      }
    }
  }

  @Test
  void aUrlGivesTheUserAndDatabaseAndTheDocumentedAclIsEnough() {
    try (var redis = RedisServer.startWith("requirepass other", "user app on >secret " + ACL)) {
      var settings =
          Map.of("spring.data.redis.url", "redis://app:secret@" + redis.address() + "/3");
      try (var pair = Pair.connectedTo(() -> settings)) {
        pair.awaitWorking();
      }

      // Redisson tries to read this key as it connects, to detect a proxy, and does without it.
      assertThat(redis.commands().aclLog())
          .allMatch(denial -> denial.get("object").equals("test1"));
    }
  }

  @Test
  void valuesAndLocksUseTheConfiguredDatabase() {
    try (var redis = RedisServer.start();
        var instance =
            RedisClientSide.connectedTo(
                Pair.with(Pair.patient(redis), Map.of("spring.data.redis.database", "3")))) {
      instance.cache().put(Map.of("1", value(1))).join();
      redis.commands().select(3);

      assertThat(redis.commands().exists(valueKey("1"))).isOne();
      eventually()
          .until(() -> instance.tryLock("1"), claim -> redis.commands().exists(lockKey("1")) == 1);
    }
  }

  @Test
  void tlsWorksWithABundleAndAPasswordAndNotWithAnUntrustedCertificateOrAWrongPassword() {
    try (var redis = RedisServer.startWithTls(Certificate.create(), "requirepass secret")) {
      try (var pair = Pair.connectedTo(redis)) {
        pair.awaitWorking();
      }

      for (var fault :
          List.of(
              Map.of("spring.data.redis.ssl.bundle", "", "spring.data.redis.ssl.enabled", "true"),
              Map.of("spring.data.redis.password", "wrong"))) {
        try (var instance = RedisClientSide.of(Pair.with(redis, fault))) {
          assertThat(instance.status().state()).isEqualTo("down");
        }
      }
    }
  }
}
