package org.balanceservice.cache.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.TIMELINE;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;
import static org.balanceservice.cache.redis.Samples.value;
import static org.balanceservice.cache.redis.Samples.valueKey;

import com.google.common.collect.Maps;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.testing.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RedisCacheIT {
  @AutoClose private static final RedisServer redis = RedisServer.start();

  @AutoClose
  private static final RedisClientSide instance = RedisClientSide.connectedTo(Pair.patient(redis));

  private final SharedCache cache = instance.cache();

  @Test
  void aValueIsStoredWithItsBodyUnchangedUntilItExpires() {
    cache.put(Map.of("text", value(3))).join();

    assertThat(redis.commands().getrange("balance:7:value:text", 28, -1))
        .isEqualTo("<h1>Edition 3</h1>");
    assertThat(redis.commands().pttl("balance:7:value:text")).isBetween(500_000L, 600_000L);
  }

  @Test
  void anExpiredValueRemovesTheOneBeforeIt() {
    var id = "expired";
    cache.put(Map.of(id, value(1))).join();

    cache.put(Map.of(id, value(2, TIMELINE, 0))).join();

    eventually().until(() -> redis.commands().exists(valueKey(id)) == 0);
  }

  @Test
  void anotherTimelineDoesNotSeeTheValue() {
    var ids = List.of("history");
    cache.put(Map.of(ids.get(0), value(1))).join();

    assertThat(cache.get(TIMELINE, ids).join()).hasSize(1);
    assertThat(cache.get(TIMELINE + 1, ids).join()).isEmpty();
  }

  @Test
  void garbageIsAMissBesideGoodValues() {
    var ids = ids("garbage", 4);
    redis.commands().set(valueKey(ids.get(0)), "\u00ac\u00ed\0\5sr");
    redis.commands().hset(valueKey(ids.get(1)), "not", "a string");
    cache.put(Map.of(ids.get(3), value(1))).join();

    redis.commands().copy(valueKey(ids.get(3)), valueKey(ids.get(2)));

    assertThat(cache.get(TIMELINE, ids).join()).containsOnlyKeys(ids.get(3));
  }

  @Test
  void onlyValuesOlderThanAChangeAreSwept() {
    var ids = ids("swept", 4);
    cache.put(Maps.toMap(ids.subList(0, 3), id -> value(ids.indexOf(id) + 1))).join();
    var changes = ids.stream().flatMap(id -> Stream.of(new Change(id, 2), new Change(id, 1)));

    assertThat(instance.bean(RedisCache.class).deleteOlder(TIMELINE, changes.toList()).join())
        .isOne();
    assertThat(cache.get(TIMELINE, ids).join()).containsOnlyKeys(ids.get(1), ids.get(2));
  }

  @Test
  void callsAreObservedOnlyInsideATrace() {
    var observations = instance.bean(ObservationRegistry.class);
    var seen = new ConcurrentLinkedQueue<String>();
    observations
        .observationConfig()
        .observationHandler(
            new ObservationHandler<>() {
              @Override
              public boolean supportsContext(Observation.Context context) {
                return true;
              }

              @Override
              public void onStop(Observation.Context context) {
                var parent = context.getParentObservation();
                seen.add(
                    context.getName()
                        + (parent == null ? "" : " in " + parent.getContextView().getName()));
              }
            });
    Runnable calls =
        () -> {
          cache.put(Map.of("traced", value(1))).join();
          cache.get(TIMELINE, List.of("traced")).join();
          instance.tryLock("traced").release().run();
          cache.delete(TIMELINE, List.of("traced")).join();
        };

    calls.run();
    assertThat(seen).isEmpty();

    Observation.createNotStarted("request", observations).observe(calls);
    assertThat(seen)
        .containsExactly(
            "balance.redis.put in request",
            "balance.redis.get in request",
            "balance.redis.lock in request",
            "balance.redis.delete in request",
            "request");
  }

  @Test
  void noIdsIsNoWork() {
    assertThat(cache.get(TIMELINE, List.of()).join()).isEmpty();
    assertThat(cache.put(Map.of())).isCompleted();
    assertThat(cache.delete(TIMELINE, List.of())).isCompleted();
  }

  @Test
  void putsAndDeletesKeepTheirOrderWhenNobodyWaitsBetweenThem() {
    var ids = ids("order", 2500);
    for (String id : ids) {
      var unused = cache.put(Map.of(id, value(1)));
      unused = cache.delete(TIMELINE, List.of(id));
      unused = cache.put(Map.of(id, value(2)));
    }
    assertThat(cache.get(TIMELINE, ids).join().values())
        .hasSize(2500)
        .allMatch(value -> value.version() == 2);

    cache.delete(TIMELINE, ids).join();

    assertThat(cache.get(TIMELINE, ids).join()).isEmpty();
  }

  @Test
  void concurrentGetsShareCommandsAndEachGetsItsOwnValue() throws Exception {
    var ids = ids("many", 2000);
    cache.put(Maps.toMap(ids.subList(0, 2000), id -> value(ids.indexOf(id) + 1))).join();
    redis.commands().configResetstat();
    List<Callable<Long>> gets =
        ids.stream()
            .<Callable<Long>>map(
                id -> () -> cache.get(TIMELINE, List.of(id)).join().get(id).version())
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
