package org.balanceservice.cache.invalidation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;

import java.util.List;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RetryTopicIT {
  private static final String NAMESPACE = "retries";
  private static final String TOPIC = NAMESPACE + ".invalidations";
  private static final String DEAD_LETTERS = TOPIC + ".dlt";

  @AutoClose private static final RedisServer redis = RedisServer.start();
  @AutoClose private static final TestDatabase database = PostgresServer.shared().newDatabase();
  private static final KafkaBroker kafka = KafkaBroker.shared();
  private static final Setup onH2 =
      Setup.of(redis, kafka)
          .set("balance.namespace", NAMESPACE)
          .set("spring.data.redis.timeout", "10s");
  private static Cache cache;

  private final List<String> ids = ids(UUID.randomUUID() + "-", 1);
  private final String id = ids.get(0);

  @BeforeAll
  static void start() {
    cache = new Cache(onH2.with(database).start(), redis);
    cache.awaitKafka("up");
  }

  @AfterEach
  void mend() {
    cache.allowDeletes();
  }

  @AfterAll
  static void stop() {
    cache.service().close();
  }

  @Test
  void aDeleteThatSucceedsNeverReachesKafka() {
    cache.hold(ids, 2);
    var before = cache.status();

    cache.invalidate(ids);

    assertThat(cache.count(ids)).isZero();
    cache.service().bean(RetryTopic.class).send();
    assertThat(kafka.records(TOPIC)).extracting(ConsumerRecord::key).doesNotContain(id);
    assertThat(cache.status().retried()).isEqualTo(before.retried());
  }

  @Test
  void aRefusedDeleteLandsThroughKafkaAfterARestartThoughAnotherDeploymentHasTheSameName() {
    try (var otherRedis = RedisServer.start();
        var otherService = onH2.with(otherRedis).start()) {
      var other = new Cache(otherService, otherRedis);
      other.awaitKafka("up");
      other.hold(ids, 2);
      cache.hold(ids, 2);
      cache.refuseDeletes();

      cache.invalidate(ids);

      eventually().until(cache::status, now -> now.awaiting() > 0 && now.oldestSeconds() > 0);
      assertThat(kafka.records(TOPIC))
          .extracting(ConsumerRecord::key, ConsumerRecord::value)
          .containsOnlyOnce(tuple(id, "{\"accountId\":\"" + id + "\",\"version\":3}"));
      cache.service().close();

      // Once the other has acted on a later record, it has passed over the first.
      var marker = ids("marker", 1);
      other.hold(marker, 2);
      send(marker);
      other.awaitDeleted(marker);
      assertThat(other.count(ids)).isOne();
    }
    assertThat(redis.commands().keys("*" + id)).hasSize(1);

    cache.allowDeletes();
    start();
    cache.awaitDeleted(ids);
    eventually().until(() -> cache.status().retried() > 0);
  }

  @Test
  void malformedRecordsAreSetAsideOnceAndGoodOnesOutlastAnyNumberOfFailures() throws Exception {
    int copiesBefore = kafka.records(DEAD_LETTERS).size();
    cache.hold(ids, 2);
    cache.refuseDeletes();
    kafka.send(TOPIC, "k", "garbage");
    kafka.send(TOPIC, null, null);
    send(ids);
    kafka.send(TOPIC, "k", "{}");

    // Longer than the ten quick tries after which Spring's own handler would drop the record.
    eventually().until(() -> cache.status().oldestSeconds() >= 4);
    assertThat(cache.status().deadLetters()).isEqualTo(2);
    assertThat(cache.count(ids)).isOne();

    cache.allowDeletes();
    cache.awaitDeleted(ids);
    assertThat(cache.status().deadLetters()).isEqualTo(3);
    eventually()
        .untilAsserted(
            () ->
                assertThat(kafka.records(DEAD_LETTERS).stream().skip(copiesBefore))
                    .allMatch(
                        copy -> copy.headers().lastHeader("kafka_dlt-original-offset") != null)
                    .extracting(ConsumerRecord::value)
                    .containsExactly("garbage", null, "{}"));

    try (var unused = kafka.refuseRecordsOver(20, DEAD_LETTERS)) {
      cache.hold(ids, 2);
      kafka.send(TOPIC, "k", "refused by the dead-letter topic");
      send(ids);
      cache.awaitDeleted(ids);
      assertThat(cache.status().deadLetters()).isEqualTo(4);
      assertThat(kafka.records(DEAD_LETTERS)).hasSize(copiesBefore + 3);
    }
  }

  @Test
  void aDeleteThatKafkaRefusesTooLandsFromTheLog() throws Exception {
    var api = cache.service().api();
    api.put(id, "1.00").expect(201);
    cache.hold(ids, 1);
    try (var unused = kafka.refuseRecordsOver(20, TOPIC)) {
      cache.refuseDeletes();
      api.put(id, "2.00").expect(200);
      eventually().until(() -> cache.status().oldestSeconds() >= 2);
      assertThat(cache.count(ids)).isOne();

      cache.allowDeletes();
      cache.awaitDeleted(ids);
      assertThat(kafka.records(TOPIC)).extracting(ConsumerRecord::key).doesNotContain(id);
    }
    assertThat(api.get(id).balance()).isEqualTo("2.00");
  }

  private static void send(List<String> ids) {
    kafka.send(TOPIC, "k", "{\"accountId\":\"" + ids.get(0) + "\",\"version\":3}");
  }
}
