package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.cache.redis.Samples.TIMELINE;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;
import static org.balanceservice.cache.redis.Samples.value;

import io.lettuce.core.KillArgs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.balanceservice.cache.RedisHealth;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.TcpProxy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisOutageIT {
  private static final RedisHealth.Status DOWN = new RedisHealth.Status("down", "open", false);

  @AutoClose private final RedisServer redis = RedisServer.start();
  @AutoClose private final TcpProxy proxy = TcpProxy.to(redis.port());

  @Test
  void anInstanceThatStartsWithRedisDownJoinsLaterAndReplaysNothing() {
    redis.kill();
    try (var pair = new Pair(RedisClientSide.of(redis), RedisClientSide.of(redis))) {
      assertRefusesAtOnce(pair.a());

      redis.restart();

      pair.awaitWorking();
      assertThat(redis.commands().keys("*refused*")).isEmpty();
    }
  }

  @Test
  void aFrozenRedisOpensTheBreakerUntilItThaws() {
    try (var pair = Pair.connectedTo(redis)) {
      redis.freeze();
      assertThat(pair.a().cache().delete(TIMELINE, ids("frozen", 1)))
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableOfType(ExecutionException.class);
      assertRefusesAtOnce(pair.a());

      redis.thaw();

      pair.awaitWorking();
    }
  }

  @Test
  void connectionsThatSwallowTrafficOrAreResetAreReplaced() {
    try (var pair = Pair.connectedTo(redis.through(proxy))) {
      proxy.swallowExisting();
      pair.awaitWorking();

      proxy.reset();
      pair.awaitWorking();
    }
  }

  @Test
  void stoppingWarnsOfNothing() {
    for (int i = 0; i < 5; i++) {
      var instance = RedisClientSide.connectedTo(Pair.patient(redis));

      assertThat(Warnings.during(instance::close)).isEmpty();
    }
  }

  @Test
  void aSubscriptionThatAloneIsDroppedReturns() {
    try (var pair = Pair.connectedTo(redis)) {
      assertThat(redis.commands().clientKill(KillArgs.Builder.typePubsub())).isEqualTo(2);

      pair.awaitWorking();
    }
  }

  @Test
  void aReadOnlyServerCountsAsDownUntilItIsPromoted() {
    try (var primary = RedisServer.startWith();
        var demoted = RedisServer.startWith();
        var pair = Pair.connectedTo(demoted)) {
      demoted.commands().replicaof("127.0.0.1", primary.port());
      eventually()
          .until(
              () -> {
                pair.a().cache().get(TIMELINE, ids("read", 1)).join();
                return pair.a().status().equals(DOWN);
              });

      demoted.commands().replicaofNoOne();

      pair.awaitWorking();
    }
  }

  @Test
  void aFullRedisStillServesReadsDeletesAndMessages() {
    try (var pair = Pair.connectedTo(Pair.patient(redis))) {
      var cache = pair.a().cache();
      var ids = ids("full", 1);
      cache.put(Map.of(ids.get(0), value(1))).join();
      redis.commands().configSet(Map.of("maxmemory-policy", "noeviction", "maxmemory", "1"));

      for (int i = 0; i < 20; i++) {
        assertThatThrownBy(cache.put(Map.of(ids.get(0), value(2)))::join)
            .rootCause()
            .hasMessageContaining("OOM");
        assertThat(pair.a().tryLock(ids.get(0)).ids()).isEqualTo(ids);
        assertThat(cache.get(TIMELINE, ids).join().get(ids.get(0)).version()).isEqualTo(1);
      }
      cache.delete(TIMELINE, ids).join();
      pair.a().awaitMessage(pair.b());
      assertThat(redis.commands().dbsize()).isZero();
      assertThat(pair.a().status().state()).isEqualTo("up");

      redis.commands().configSet("maxmemory", "0");
      pair.awaitWorking();
    }
  }

  /** Futures that have failed by the time they are returned were never sent. */
  private static void assertRefusesAtOnce(RedisClientSide instance) {
    eventually().until(() -> instance.status().equals(DOWN));
    var id = "refused";
    assertThat(instance.cache().put(Map.of(id, value(1)))).isCompletedExceptionally();
    assertThat(instance.cache().delete(TIMELINE, List.of(id))).isCompletedExceptionally();
    assertThat(instance.cache().get(TIMELINE, List.of(id)).join()).isEmpty();
    var claim = instance.tryLock(id);
    assertThat(claim.ids()).containsExactly(id);
    claim.release().run();
    instance.send();
  }
}
