package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.lockKey;

import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.FleetLock;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.TcpProxy;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisLockIT {
  @AutoClose private static final RedisServer redis = RedisServer.start();
  @AutoClose private static final Pair pair = Pair.connectedTo(Pair.patient(redis));

  private final RedisClientSide a = pair.a();
  private final RedisClientSide b = pair.b();

  @Test
  void aHeldIdIsLeftOutAlsoForTheThreadThatHoldsIt() {
    hold(a, "held");

    assertThat(a.tryLock("held").ids()).isEmpty();
    assertThat(b.tryLock("free1", "held", "free2").ids()).containsExactly("free1", "free2");
  }

  @Test
  void releaseFromAnotherThreadFreesTheLockAndLeavesNoKey() {
    var claim = hold(a, "released");

    CompletableFuture.runAsync(claim.release()).join();

    eventually().until(() -> redis.commands().keys("*released*").isEmpty());
    assertThat(b.tryLock("released").ids()).hasSize(1);
  }

  @Test
  void aHolderThatPausesPastItsLeaseLosesTheLockAndCannotFreeTheNextOne() {
    var id = "paused";
    var late = a.tryLock(id);
    assertThat(redis.commands().pttl(lockKey(id))).isNotEqualTo(-1).isLessThanOrEqualTo(1000);
    eventually().until(() -> redis.commands().exists(lockKey(id)) == 0);
    hold(b, id);

    late.release().run();

    assertThat(a.tryLock(id).ids()).isEmpty();
  }

  @Test
  void aTryWhoseAnswerIsLostIsGrantedAndItsLockExpires() {
    var id = "unheard";
    try (var proxy = TcpProxy.to(redis.port());
        var deaf = RedisClientSide.connectedTo(redis.through(proxy))) {
      // A probe in flight as the answers stop would keep the try from being sent at all.
      eventually()
          .until(
              () -> {
                proxy.restore();
                eventually()
                    .until(() -> deaf.status().subscribed() && deaf.bean(RedisLocks.class).isUp());
                redis.commands().configResetstat();
                proxy.holdAnswers();
                assertThat(deaf.tryLock(id).ids()).containsExactly(id);
                return redis.commands().info("commandstats").contains("cmdstat_hincrby");
              });

      eventually().until(() -> redis.commands().exists(lockKey(id)) == 0);
      assertThat(b.tryLock(id).ids()).containsExactly(id);
    }
  }

  /** Takes a lock and lifts its lease, so that only a release can end it. */
  private static FleetLock.Claim hold(RedisClientSide instance, String id) {
    return eventually()
        .until(
            () -> instance.tryLock(id),
            claim -> claim.ids().contains(id) && redis.commands().persist(lockKey(id)));
  }
}
