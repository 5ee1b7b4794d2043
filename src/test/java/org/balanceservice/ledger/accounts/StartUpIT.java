package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An instance is right from its first answer, whatever it finds when it starts. */
class StartUpIT {
  @AutoClose private final TestDatabase database = PostgresServer.shared().newDatabase();
  @AutoClose private final RedisServer redis = RedisServer.start();
  private final Setup setup = Setup.of(database, redis).set("balance.lease", Pair.LEASE);

  @Test
  void restoredDatabaseNeverMeetsValuesCachedFromTheOldOne() {
    try (ServiceContext service = setup.start()) {
      service.api().put("42", "1.00").expect(201);
    }
    try (TestDatabase backup = database.server().copyOf(database)) {
      // With no near cache to answer it, the read after the write goes on to fill Redis.
      try (ServiceContext service = setup.set("balance.cache.near-size", 0).start()) {
        service.awaitHealthy();
        service.api().put("42", "2.00").expect(200);
        service.api().get("42").expect(200);
        Waits.until(() -> inRedis().contains("\"2.00\""));
        // As in a backup that was taken while this instance ran.
        backup.sql().update("update fleet set timeline = ?", timeline(database));
        backup.sql().update("insert into member values (1, 'gone', 500)");
      }

      int port = Ports.free();
      var starting = Waits.inBackground(() -> setup.with(backup).set("server.port", port).start());
      Answer first =
          Waits.patiently().ignoreExceptions().until(() -> Api.at(port).get("42"), any -> true);
      try (ServiceContext restored = starting.join()) {
        assertThat(first.expect(200).balance()).as("as the port opens").isEqualTo("1.00");
        restored.awaitHealthy();
        assertThat(restored.api().get("42").balance()).isEqualTo("1.00");
        assertThat(timeline(backup)).isNotEqualTo(timeline(database));
      }
    }
  }

  @Test
  void instanceServesWithRedisAndKafkaDownAndPicksThemUpLater() {
    redis.kill();
    try (KafkaBroker kafka = KafkaBroker.stopped();
        ServiceContext service = setup.with(kafka).start()) {
      Api api = service.api();
      api.put("42", "1.00").expect(201);
      assertThat(api.get("42").balance()).isEqualTo("1.00");
      assertThat(api.state("/redis/state")).isEqualTo("down");
      assertThat(api.state("/retry/kafka")).isEqualTo("down");

      redis.restart();
      kafka.restart();
      service.awaitHealthy();

      api.put("43", "2.00").expect(201);
      assertThat(api.get("43").balance()).isEqualTo("2.00");
      Waits.until(() -> RedisCalls.count(redis, "set") > 0);
    }
  }

  private static long timeline(TestDatabase of) {
    return of.number("select timeline from fleet");
  }

  private String inRedis() {
    return String.valueOf(redis.commands().get(database.redisKey("42")));
  }
}
