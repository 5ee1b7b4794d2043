package org.balanceservice.cache.invalidation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.eventually;

import com.google.common.collect.Maps;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.redis.Samples;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;

/** One instance's values in Redis, put there and looked at behind the back of its read path. */
record Cache(ServiceContext service, RedisServer redis) {
  void hold(List<String> ids, long version) {
    long end = System.currentTimeMillis() + 600_000;
    var values = Maps.toMap(ids, id -> Samples.value(version, timeline(), end));
    eventually().untilAsserted(() -> service.bean(SharedCache.class).put(values).join());
  }

  long count(List<String> ids) {
    String prefix = service.context().getEnvironment().getProperty("balance.namespace", "balance");
    return redis
        .commands()
        .exists(
            ids.stream()
                .map(id -> prefix + ":" + timeline() + ":value:" + id)
                .toArray(String[]::new));
  }

  /** As a writer does, but with no line in the log, so that the sweeper can't help. */
  void invalidate(List<String> ids) {
    var changes = ids.stream().map(id -> new Change(id, 3)).toList();
    service.bean(Invalidator.class).invalidate(timeline(), changes).join();
  }

  Retries.Status status() {
    return service.bean(Retries.class).status();
  }

  void awaitKafka(String state) {
    eventually().until(() -> status().kafka().equals(state));
  }

  void awaitDeleted(List<String> ids) {
    eventually()
        .untilAsserted(
            () -> {
              assertThat(count(ids)).isZero();
              assertThat(status().awaiting()).isZero();
            });
  }

  void refuseDeletes() {
    redis.commands().aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.DEL));
  }

  void allowDeletes() {
    redis.commands().aclSetuser("default", AclSetuserArgs.Builder.addCommand(CommandType.DEL));
  }

  private long timeline() {
    return service.bean(Freshness.class).lastLease().timeline();
  }
}
