package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.eventually;

import java.util.Map;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.Test;

class DrillIT {
  @Test
  void drillsEndOnlyTheirOwnConnectionsQuietlyAndWithinTheDocumentedAcl() {
    try (var redis = RedisServer.startWith("user app on >secret " + RedisSettingsIT.ACL);
        var instance = connect(redis)) {
      long open = redis.figure("connected_clients");
      long opened = redis.figure("total_connections_received");
      redis.commands().aclLogReset();

      var warnings =
          Warnings.during(
              () -> {
                for (int i = 0; i < 10; i++) {
                  instance.drill();
                  assertThat(instance.status()).isEqualTo(RedisClientSide.UP);
                }
                eventually().until(() -> redis.figure("connected_clients") == open);
              });

      assertThat(redis.figure("total_connections_received")).isEqualTo(opened + 20);
      assertThat(redis.commands().info("commandstats")).contains("cmdstat_quit:calls=20,");
      assertThat(redis.commands().aclLog()).isEmpty();
      assertThat(warnings).isEmpty();
    }
  }

  @Test
  void aDrillThatCannotConnectLeavesRedisInUse() {
    try (var redis = RedisServer.startWith("user app on >secret " + RedisSettingsIT.ACL);
        var instance = connect(redis)) {
      redis.commands().configSet("maxclients", "1");

      instance.drill();

      assertThat(redis.figure("rejected_connections")).isPositive();
      assertThat(instance.status()).isEqualTo(RedisClientSide.UP);
      instance.awaitSharedValues(instance, Samples.ids("kept", 3));
    }
  }

  private static RedisClientSide connect(RedisServer redis) {
    var user = Map.of("spring.data.redis.username", "app", "spring.data.redis.password", "secret");
    return RedisClientSide.connectedTo(Pair.with(Pair.patient(redis), user));
  }
}
