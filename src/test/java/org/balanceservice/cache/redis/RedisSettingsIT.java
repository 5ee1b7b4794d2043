package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.id;
import static org.balanceservice.cache.redis.Samples.lockKey;
import static org.balanceservice.cache.redis.Samples.value;
import static org.balanceservice.cache.redis.Samples.valueKey;

import java.util.List;
import java.util.Map;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.freshness.Messenger;
import org.balanceservice.testing.Certificate;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.Test;

class RedisSettingsIT {
  /** As in docs/redis-and-kafka.md. */
  static final String ACL =
      "~balance:* &balance:* +mget +set +del +publish +subscribe +eval +exists +hexists +hincrby"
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

  @Test
  void aStaticListOfReplicasIsRefusedByName() {
    var settings = Map.of("spring.data.redis.masterreplica.nodes[0]", "127.0.0.1:1");

    assertThatThrownBy(() -> RedisClientSide.of(() -> settings))
        .rootCause()
        .hasMessageStartingWith("spring.data.redis.masterreplica is not supported");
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
      instance.cache().put(List.of(value(id("1"), 1))).join();
      redis.commands().select(3);

      assertThat(redis.commands().exists(valueKey(id("1")))).isOne();
      eventually()
          .until(
              () -> instance.tryLock(id("1")),
              claim -> redis.commands().exists(lockKey(id("1"))) == 1);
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
