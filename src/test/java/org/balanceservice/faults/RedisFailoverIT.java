package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import io.lettuce.core.KillArgs;
import java.util.Comparator;
import java.util.List;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisCluster;
import org.balanceservice.testing.RedisSentinels;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class RedisFailoverIT {
  private static Fleet fleetOn(Dependency redis) {
    TestDatabase database = PostgresServer.shared().newDatabase();
    Setup setup = Setup.of(database, redis);
    return Fleet.start(database, List.of(setup, setup));
  }

  /** The lost node stays away until each instance has found its successor. */
  private static Damage untilCachingIn(Fleet fleet, RedisServer successor, RedisServer lost) {
    return () -> {
      try {
        eventually("the replica is promoted").until(successor::isPrimary);
        fleet.awaitCachingIn(successor);
      } finally {
        lost.restart();
      }
    };
  }

  @Nested
  class WithSentinel {
    private static RedisSentinels sentinels;
    private static Fleet fleet;
    private RedisServer primary;
    private RedisServer replica;

    @BeforeAll
    static void start() {
      sentinels = RedisSentinels.start();
      fleet = fleetOn(sentinels);
    }

    @AfterAll
    static void stop() {
      fleet.close();
      sentinels.close();
    }

    @BeforeEach
    void settle() {
      sentinels.awaitSettled();
      fleet.awaitHealthy();
      primary = sentinels.primary();
      replica = sentinels.replica();
    }

    @Test
    void theNewPrimaryIsFoundWhenTheOldOneDies() {
      Trial.run(
          "sentinel primary killed",
          fleet,
          fleet.instances(),
          () -> {
            primary.kill();
            return untilCachingIn(fleet, replica, primary);
          });
      rejoin();
    }

    @Test
    void theNewPrimaryIsFoundWhenTheOldOneIsDemotedWithItsConnectionsOpen() {
      Trial.run(
          "sentinel primary demoted",
          fleet,
          fleet.instances(),
          () -> {
            sentinels.failOver();
            eventually("the replica is promoted").until(() -> sentinels.primary().equals(replica));
            // Sentinel would do this too, some seconds later, but would also close the connections.
            rejoin();
            return () -> fleet.awaitCachingIn(replica);
          });
    }

    @Test
    void anOldValueOnAPromotedReplicaThatMissedTheDeleteIsNotServed() {
      String id = fleet.newAccountCachedIn(primary);
      String key = fleet.database().redisKey(id);
      String oldValue = primary.commands().get(key);
      eventually("the value is replicated").until(() -> replica.commands().exists(key) == 1);
      // With a password that the primary does not expect, the replica cannot connect again.
      replica.commands().configSet("masterauth", "unexpected");
      replica.commands().clientKill(KillArgs.Builder.typeMaster());
      fleet.a().api().put(id, "200.00").expect(200);
      eventually("the delete is done with").until(() -> fleet.undelivered(id) == 0);

      primary.kill();
      replica.commands().configSet("masterauth", "");
      untilCachingIn(fleet, replica, primary).close();
      rejoin();

      assertThat(replica.commands().get(key)).isEqualTo(oldValue);
      assertThat(fleet.b().api().get(id).balance()).isEqualTo("200.00");
      assertThat(fleet.a().api().get(id).balance()).isEqualTo("200.00");
    }

    private void rejoin() {
      primary.commands().replicaof(Ports.HOST, replica.port());
    }
  }

  @Test
  void theNewMasterIsFoundWhenAClusterMasterDies() {
    try (var cluster = RedisCluster.start();
        var fleet = fleetOn(cluster)) {
      // If a master has subscribers, that one: its death also takes the messages away.
      RedisServer master =
          cluster.masters().stream()
              .max(Comparator.comparing(node -> node.figure("pubsub_channels")))
              .orElseThrow();
      RedisServer successor =
          cluster.nodes().stream()
              .filter(node -> !node.isPrimary() && node.figure("master_port") == master.port())
              .findFirst()
              .orElseThrow();
      fleet.awaitCachingIn(master);

      Trial.run(
          "cluster master killed",
          fleet,
          fleet.instances(),
          () -> {
            master.kill();
            Damage lost = untilCachingIn(fleet, successor, master);
            return () -> {
              try (lost) {
                fleet.awaitHealthy();
                fleet.awaitQuickWrites();
              }
            };
          });
    }
  }
}
