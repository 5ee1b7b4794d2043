package org.balanceservice.retry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.balanceservice.cache.redis.Samples.HISTORY;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;
import static org.balanceservice.cache.redis.Samples.value;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.balanceservice.account.AccountId;
import org.balanceservice.cache.redis.RedisClientSide;
import org.balanceservice.store.Outbox;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.kafka.autoconfigure.KafkaAutoConfiguration;

class DeliveriesIT {
  private static final String TOPIC = "balance.invalidations";
  private static final String DEAD_LETTERS = "balance.invalidations.dlt";

  @AutoClose private final RedisServer redis = RedisServer.start();
  private final MemoryOutbox outbox = new MemoryOutbox();
  private final List<AccountId> ids = ids(UUID.randomUUID() + "-", 1);

  @Test
  void aDeleteThatSucceedsIsDeliveredAtOnce() {
    try (var instance = start(redis)) {
      cache(instance, ids);
      var rows = outbox.recent(ids);

      instance.bean(Deliveries.class).invalidate(HISTORY, rows).join();

      assertThat(redis.commands().dbsize()).isZero();
      assertThat(outbox.delivered).containsExactlyElementsOf(rows);
      assertThat(status(instance)).isEqualTo(new Deliveries.Status("off", 0, 0, 0, 0));
    }
  }

  @Test
  void aRefusedDeleteLandsThroughKafkaAlsoAfterARestart() {
    var kafka = KafkaBroker.shared();
    try (var writer = start(redis, kafka)) {
      cache(writer, ids);
      eventually().until(() -> status(writer).kafka().equals("up"));
      refuseDeletes();
      var rows = outbox.recent(ids);

      writer.bean(Deliveries.class).invalidate(HISTORY, rows).join();

      eventually().until(() -> outbox.delivered.containsAll(rows));
      String id = ids.get(0).value();
      assertThat(kafka.records(TOPIC))
          .extracting(ConsumerRecord::key, ConsumerRecord::value)
          .containsOnlyOnce(tuple(id, "{\"accountId\":\"" + id + "\",\"version\":3}"));
      eventually()
          .until(() -> status(writer), now -> now.awaiting() > 0 && now.oldestSeconds() > 0);
    }
    assertThat(redis.commands().dbsize()).isOne();
    allowDeletes();

    try (var successor = start(redis, kafka)) {
      eventually().until(() -> redis.commands().dbsize() == 0);
      eventually()
          .until(
              () -> status(successor),
              now -> now.kafka().equals("up") && now.awaiting() == 0 && now.retried() > 0);
    }
  }

  @Test
  void malformedRecordsAreSetAsideOnceAndGoodOnesOutlastAnyNumberOfFailures() throws Exception {
    try (var kafka = KafkaBroker.start();
        var instance = start(redis, kafka)) {
      cache(instance, ids);
      eventually().until(() -> status(instance).kafka().equals("up"));
      outbox.history = OptionalLong.empty();
      kafka.send(TOPIC, "k", "garbage");
      kafka.send(TOPIC, null, null);
      sendGood(kafka);
      kafka.send(TOPIC, "k", "{}");

      eventually().until(() -> status(instance).deadLetters() == 2);
      refuseDeletes();
      outbox.history = OptionalLong.of(HISTORY);
      // Longer than the ten quick tries after which Spring's own handler would drop the record.
      eventually().until(() -> status(instance).oldestSeconds() >= 4);
      assertThat(redis.commands().dbsize()).isOne();
      allowDeletes();

      awaitLanded(instance, 3);
      eventually()
          .untilAsserted(
              () ->
                  assertThat(kafka.records(DEAD_LETTERS))
                      .extracting(ConsumerRecord::value)
                      .containsExactly("garbage", null, "{}"));

      limitRecordSize(kafka, DEAD_LETTERS);
      cache(instance, ids);
      kafka.send(TOPIC, "k", "refused by the dead-letter topic");
      sendGood(kafka);

      awaitLanded(instance, 4);
      assertThat(kafka.records(DEAD_LETTERS)).hasSize(3);
    }
  }

  @Test
  void rowsWaitWhileRedisAndKafkaAreDownAndKafkaJoinsLater() {
    try (var kafka = KafkaBroker.stopped();
        var instance = start(redis, kafka)) {
      cache(instance, ids);
      refuseDeletes();
      var rows = outbox.abandoned(ids);
      instance.bean(Deliveries.class).invalidate(HISTORY, rows).join();
      eventually().until(() -> status(instance).equals(new Deliveries.Status("down", 1, 2, 0, 0)));
      assertThat(outbox.delivered).isEmpty();

      kafka.restart();

      eventually().until(() -> outbox.delivered.containsAll(rows));
      assertThat(kafka.records(TOPIC)).extracting(ConsumerRecord::key).contains(ids.get(0).value());

      kafka.stop();
      eventually().until(() -> status(instance).kafka().equals("down"));
      kafka.restart();
      allowDeletes();

      awaitLanded(instance, 0);
    }
  }

  @Test
  void aRowThatKafkaRefusesIsNotDelivered() throws Exception {
    try (var kafka = KafkaBroker.start();
        var instance = start(redis, kafka)) {
      eventually().until(() -> status(instance).kafka().equals("up"));
      limitRecordSize(kafka, TOPIC);
      refuseDeletes();
      var rows = outbox.abandoned(ids);

      instance.bean(Courier.class).sweep();

      assertThat(outbox.delivered).isEmpty();
      allowDeletes();
      eventually().until(() -> outbox.delivered.containsAll(rows));
    }
  }

  @Test
  void theSweeperAloneDeliversWhatADeadWriterLeftOnceTheHistoryIsKnown() {
    var many = ids("left", 2500);
    outbox.history = OptionalLong.empty();
    var rows = outbox.abandoned(many);
    try (var instance = start(redis)) {
      cache(instance, many);
      assertThat(outbox.delivered).isEmpty();

      outbox.history = OptionalLong.of(HISTORY);

      eventually()
          .until(() -> status(instance).equals(new Deliveries.Status("off", 0, 0, 2500, 0)));
      assertThat(redis.commands().dbsize()).isZero();
      assertThat(outbox.delivered).isEqualTo(Set.copyOf(rows));
    }
  }

  @Test
  void aBrokerAddressThatKafkasClientsRejectDoesNotStopTheSweeper() {
    // Like a name that doesn't resolve, it makes each client's constructor throw.
    try (var instance = start(redis, () -> Map.of("spring.kafka.bootstrap-servers", "no-port"))) {
      cache(instance, ids);
      outbox.abandoned(ids);

      eventually().until(() -> redis.commands().dbsize() == 0);
      assertThat(status(instance).kafka()).isEqualTo("down");
    }
  }

  @Test
  void withoutRedisKafkaIsOffAndRowsAreDelivered() {
    var rows = outbox.abandoned(ids);
    try (var instance = start(KafkaBroker.shared())) {
      eventually().until(() -> outbox.delivered.containsAll(rows));

      assertThat(status(instance).kafka()).isEqualTo("off");
      assertThat(status(instance).retried()).isZero();
    }
  }

  private RedisClientSide start(Dependency... dependencies) {
    var settings = new HashMap<>(Map.of("spring.data.redis.timeout", "10s"));
    for (Dependency dependency : dependencies) {
      settings.putAll(dependency.settings());
    }
    return new RedisClientSide(
        settings,
        context -> {
          context.registerBean(Outbox.class, () -> outbox);
          context.register(RetryConfiguration.class, KafkaAutoConfiguration.class);
        });
  }

  private static void cache(RedisClientSide instance, List<AccountId> ids) {
    var values = ids.stream().map(id -> value(id, 2)).toList();
    eventually().untilAsserted(() -> instance.cache().put(values).join());
  }

  private static Deliveries.Status status(RedisClientSide instance) {
    return instance.bean(Deliveries.class).status();
  }

  private void awaitLanded(RedisClientSide instance, int deadLetters) {
    eventually()
        .untilAsserted(
            () -> {
              assertThat(redis.commands().dbsize()).isZero();
              assertThat(status(instance).awaiting()).isZero();
              assertThat(status(instance).deadLetters()).isEqualTo(deadLetters);
            });
  }

  private void sendGood(KafkaBroker kafka) {
    kafka.send(TOPIC, "k", "{\"accountId\":\"" + ids.get(0) + "\",\"version\":3}");
  }

  /** Makes a topic refuse every record. */
  private static void limitRecordSize(KafkaBroker kafka, String topic) throws Exception {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    var limit = new ConfigEntry("max.message.bytes", "20");
    try (var admin = kafka.admin()) {
      var change = new AlterConfigOp(limit, AlterConfigOp.OpType.SET);
      admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all().get();
      eventually()
          .until(
              () -> admin.describeConfigs(List.of(resource)).all().get().get(resource),
              config -> config.get(limit.name()).value().equals(limit.value()));
    }
  }

  private void refuseDeletes() {
    redis.commands().aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.DEL));
  }

  private void allowDeletes() {
    redis.commands().aclSetuser("default", AclSetuserArgs.Builder.addCommand(CommandType.DEL));
  }
}
