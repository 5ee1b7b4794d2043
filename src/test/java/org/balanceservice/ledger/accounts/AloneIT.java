package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.Test;

/** What an instance that is the whole fleet need not ask of Redis or the database. */
class AloneIT {
  @Test
  void showsItsOwnWriteWithoutAskingRedis() {
    try (var redis = RedisServer.start();
        var database = PostgresServer.shared().newDatabase();
        ServiceContext service = Setup.of(database, redis).start()) {
      service.awaitHealthy();
      Api api = service.api();
      api.put("known", "1.00").expect(201);
      api.put("unread", "1.00").expect(201);
      api.get("known").expect(200);
      api.put("known", "2.00").expect(200);
      long trips = RedisCalls.lookups(redis, database);

      Answer reloaded = api.get("known").expect(200);

      assertThat(reloaded.balance()).isEqualTo("2.00");
      assertThat(reloaded.tier()).isEqualTo("near");
      assertThat(RedisCalls.lookups(redis, database)).isEqualTo(trips);

      api.put("known", "3.00").expect(200);
      trips = RedisCalls.lookups(redis, database);
      assertThat(api.batch("known", "unread").expect(200).body()).contains("3.00", "1.00");
      // One look for the miss, and another just before its load.
      assertThat(RedisCalls.lookups(redis, database)).isEqualTo(trips + 2);
      assertThat(RedisCalls.count(redis, "hincrby")).as("locks taken").isZero();
    }
  }
}
