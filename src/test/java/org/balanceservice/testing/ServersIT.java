package org.balanceservice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** What the other tests take for granted about their servers. */
class ServersIT {
  @Test
  void postgresSyncsEachCommit() {
    try (var database = PostgresServer.shared().newDatabase()) {
      assertThat(database.sql().queryForObject("show fsync", String.class)).isEqualTo("on");
      assertThat(database.sql().queryForObject("show synchronous_commit", String.class))
          .isEqualTo("on");
    }
  }

  @Test
  void postgresKeepsItsDataOverARestart() {
    try (var server = PostgresServer.start();
        var database = server.newDatabase()) {
      database.sql().execute("create table kept as select 7 as n");
      server.restart();
      assertThat(database.number("select n from kept")).isEqualTo(7);
    }
  }

  @Test
  void kafkaKeepsItsRecordsOverARestart() {
    try (var kafka = KafkaBroker.start()) {
      assertThat(kafka.records("topic")).isEmpty();
      kafka.send("topic", "key", "value");
      kafka.restart();
      assertThat(kafka.records("topic")).extracting(ConsumerRecord::value).containsExactly("value");
    }
  }

  @Test
  void redisComesBackWithItsLastSnapshot() {
    try (var redis = RedisServer.startWithTls(Certificate.create(), "requirepass secret")) {
      redis.commands().set("key", "saved");
      redis.commands().save();
      redis.commands().set("key", "not saved");
      redis.restart();
      assertThat(redis.commands().get("key")).isEqualTo("saved");
    }
  }

  @Test
  void sentinelsPromoteTheReplicaWhenThePrimaryDies() {
    try (var sentinels = RedisSentinels.startWithPassword("secret")) {
      RedisServer replica = sentinels.replica();
      sentinels.primary().kill();
      // A promotion cuts every connection. With no pause between looks, it cuts one in flight.
      assertTimeoutPreemptively(
          Duration.ofMinutes(1),
          () -> {
            while (!replica.isPrimary()) {
              Thread.onSpinWait();
            }
          });
      await().atMost(Duration.ofMinutes(1)).until(() -> sentinels.primary().equals(replica));
    }
  }

  @Test
  void aClusterHasThreeMasters() {
    try (var cluster = RedisCluster.start()) {
      assertThat(cluster.masters()).hasSize(3);
    }
  }
}
