package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.HISTORY;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.id;
import static org.balanceservice.cache.redis.Samples.ids;
import static org.balanceservice.cache.redis.Samples.value;
import static org.balanceservice.cache.redis.Samples.valueKey;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisCacheIT {
  @AutoClose private static final RedisServer redis = RedisServer.start();

  @AutoClose
  private static final RedisClientSide instance = RedisClientSide.connectedTo(Pair.patient(redis));

  private final SharedCache cache = instance.cache();

  @Test
  void aValueIsStoredAsTextUntilItExpires() {
    Cached value = value(id("text"), 3);

    cache.put(List.of(value)).join();

    assertThat(redis.commands().get("balance:7:value:text"))
        .isEqualTo("3 11 " + value.expiresAt() + " 3.00 CNY");
    assertThat(redis.commands().pttl("balance:7:value:text")).isBetween(500_000L, 600_000L);
  }

  @Test
  void anExpiredValueRemovesTheOneBeforeIt() {
    var id = id("expired");
    cache.put(List.of(value(id, 1))).join();

    cache.put(List.of(new Cached(Balance.absent(id, 2), HISTORY, 11, 0))).join();

    eventually().until(() -> redis.commands().exists(valueKey(id)) == 0);
  }

  @Test
  void anotherHistoryDoesNotSeeTheValue() {
    var ids = List.of(id("history"));
    cache.put(List.of(value(ids.get(0), 1))).join();

    assertThat(cache.get(HISTORY, ids)).hasSize(1);
    assertThat(cache.get(HISTORY + 1, ids)).isEmpty();
  }

  @Test
  void garbageIsAMissBesideGoodValues() {
    var ids = ids("garbage", 4);
    redis.commands().set(valueKey(ids.get(0)), "\u00ac\u00ed\0\5sr");
    redis.commands().hset(valueKey(ids.get(1)), "not", "a string");
    cache.put(List.of(value(ids.get(3), 1))).join();

    assertThat(cache.get(HISTORY, ids)).containsOnlyKeys(ids.get(3));
  }

  @Test
  void noIdsIsNoWork() {
    assertThat(cache.get(HISTORY, List.of())).isEmpty();
    assertThat(cache.put(List.of())).isCompleted();
    assertThat(cache.delete(HISTORY, List.of())).isCompleted();
  }

  @Test
  void callsKeepTheirOrderWhenNobodyWaitsBetweenThem() {
    var ids = ids("order", 2500);
    for (AccountId id : ids) {
      var unused = cache.put(List.of(value(id, 1)));
      unused = cache.delete(HISTORY, List.of(id));
      unused = cache.put(List.of(value(id, 2)));
    }
    assertThat(cache.get(HISTORY, ids).values())
        .hasSize(2500)
        .allMatch(value -> value.balance().version() == 2);

    var unused = cache.delete(HISTORY, ids);

    assertThat(cache.get(HISTORY, ids)).isEmpty();
  }

  @Test
  void concurrentGetsShareCommandsAndEachGetsItsOwnValue() throws Exception {
    var ids = ids("many", 2000);
    cache.put(IntStream.range(0, 2000).mapToObj(i -> value(ids.get(i), i + 1)).toList()).join();
    redis.commands().configResetstat();
    List<Callable<Long>> gets =
        ids.stream()
            .<Callable<Long>>map(
                id -> () -> cache.get(HISTORY, List.of(id)).get(id).balance().version())
            .toList();

    var threads = Executors.newFixedThreadPool(32);
    var versions = threads.invokeAll(gets);
    threads.shutdown();

    for (int i = 0; i < 2000; i++) {
      assertThat(versions.get(i).get()).isEqualTo(i + 1);
    }
    String mgets =
        redis.commands().info("commandstats").replaceAll("(?s).*mget:calls=(\\d+).*", "$1");
    assertThat(Integer.parseInt(mgets)).isLessThan(1500);
  }
}
