package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.Test;

/** Outages after which Redis holds old values, and a start with neither server there. */
class RedisAndKafkaOutageCases {
  @Test
  void anOldValueThatReturnsWithASnapshotIsNotServed() {
    Testbed bed = Testbed.shared();
    Fleet fleet = bed.fleet;
    String id = fleet.newAccountCachedIn(bed.redis);
    String key = fleet.database().redisKey(id);
    String oldValue = bed.redis.commands().get(key);
    bed.redis.commands().save();
    fleet.a().api().put(id, "200.00").expect(200);
    eventually("the delete is done with").until(() -> fleet.undelivered(id) == 0);

    bed.redis.restart();
    fleet.awaitCachingIn(bed.redis);

    assertThat(bed.redis.commands().get(key)).isEqualTo(oldValue);
    assertThat(fleet.b().api().get(id).balance()).isEqualTo("200.00");
    assertThat(fleet.a().api().get(id).balance()).isEqualTo("200.00");
  }

  @Test
  void everyDeleteLandsThoughBothWereDownAndTheWriterWasKilled() {
    Testbed bed = Testbed.shared();
    Fleet fleet = bed.fleet;
    List<String> ids = Stream.generate(() -> fleet.newAccountCachedIn(bed.redis)).limit(3).toList();
    String[] keys = ids.stream().map(fleet.database()::redisKey).toArray(String[]::new);
    try {
      // Redis is cut off and not stopped, so that the test can see that it keeps the old values.
      bed.kafka.stop();
      bed.nodes.forEach(node -> node.redisLink().refuse());
      long start = System.nanoTime();
      ids.forEach(id -> fleet.a().api().put(id, "200.00").expect(200));
      Duration writing = Duration.ofNanos(System.nanoTime() - start);
      bed.a().service().process().kill();
      assertThat(writing).isLessThan(Patience.LONGEST_ANSWER);
      assertThat(bed.redis.commands().exists(keys)).isEqualTo(ids.size());

      long back = System.nanoTime();
      bed.b().redisLink().restore();
      bed.kafka.restart();
      eventually("the old values are deleted").until(() -> bed.redis.commands().exists(keys) == 0);
      System.out.printf(
          "redis and kafka down, writer killed: %d ms a write, deletes landed after %d ms%n",
          writing.toMillis() / ids.size(), Duration.ofNanos(System.nanoTime() - back).toMillis());

      ids.forEach(id -> assertThat(fleet.b().api().get(id).balance()).isEqualTo("200.00"));
    } finally {
      bed.nodes.forEach(node -> node.redisLink().restore());
      bed.kafka.restart();
      bed.restart(bed.a());
    }
  }

  @Test
  void anInstanceStartsWithBothDownAndPicksEachUpLater() {
    try (var redis = RedisServer.startWith();
        var kafka = KafkaBroker.stopped();
        var database = PostgresServer.shared().newDatabase()) {
      redis.kill();
      try (var service = Setup.of(database, redis, kafka).start()) {
        var fleet = new Fleet(database, List.of(service));
        Api api = service.api();
        api.put("42", "100.00").expect(201);
        assertThat(api.get("42").balance()).isEqualTo("100.00");
        api.put("42", "200.00").expect(200);
        assertThat(api.get("42").balance()).isEqualTo("200.00");
        assertThat(api.state("/redis/state")).isEqualTo("down");
        assertThat(api.state("/retry/kafka")).isEqualTo("down");

        redis.restart();
        String id = fleet.newAccountCachedIn(redis);

        kafka.restart();
        service.awaitHealthy();
        kafka.send("balance.invalidations", id, "{\"accountId\":\"" + id + "\",\"version\":2}");
        eventually("the consumer deletes the value")
            .until(() -> redis.commands().exists(database.redisKey(id)) == 0);
        assertThat(api.get("42").balance()).isEqualTo("200.00");
      }
    }
  }
}
