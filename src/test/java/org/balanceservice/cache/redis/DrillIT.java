package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.eventually;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.Map;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class DrillIT {
  @Test
  void drillsEndOnlyTheirOwnConnectionsQuietlyAndWithinTheDocumentedAcl() {
    var root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    var logged = new ListAppender<ILoggingEvent>();
    logged.start();
    try (var redis = RedisServer.startWith("user app on >secret " + RedisSettingsIT.ACL);
        var instance = connect(redis)) {
      long open = redis.figure("connected_clients");
      long opened = redis.figure("total_connections_received");
      redis.commands().aclLogReset();
      root.addAppender(logged);

      for (int i = 0; i < 10; i++) {
        drill(instance);
        assertThat(instance.status()).isEqualTo(RedisClientSide.UP);
      }

      assertThat(redis.figure("total_connections_received")).isEqualTo(opened + 20);
      assertThat(redis.commands().info("commandstats")).contains("cmdstat_quit:calls=20,");
      eventually().until(() -> redis.figure("connected_clients") == open);
      assertThat(redis.commands().aclLog()).isEmpty();
      assertThat(logged.list).noneMatch(event -> event.getLevel().isGreaterOrEqual(Level.WARN));
    } finally {
      root.detachAppender(logged);
    }
  }

  @Test
  void aDrillThatCannotConnectLeavesRedisInUse() {
    try (var redis = RedisServer.startWith("user app on >secret " + RedisSettingsIT.ACL);
        var instance = connect(redis)) {
      redis.commands().configSet("maxclients", "1");

      drill(instance);

      assertThat(redis.figure("rejected_connections")).isPositive();
      assertThat(instance.status()).isEqualTo(RedisClientSide.UP);
      instance.awaitSharedValues(instance, Samples.ids("kept", 3));
    }
  }

  private static RedisClientSide connect(RedisServer redis) {
    var user = Map.of("spring.data.redis.username", "app", "spring.data.redis.password", "secret");
    return RedisClientSide.connectedTo(Pair.with(Pair.patient(redis), user));
  }

  private static void drill(RedisClientSide instance) {
    instance.bean(Topology.class).primaries().forEach(Primary::drill);
  }
}
