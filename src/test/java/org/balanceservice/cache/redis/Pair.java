package org.balanceservice.cache.redis;

import java.util.HashMap;
import java.util.Map;
import org.balanceservice.testing.Dependency;

/** Two instances on one Redis. */
record Pair(RedisClientSide a, RedisClientSide b) implements AutoCloseable {
  /** Keeps a pause of the test machine from reading as a miss or a granted lock. */
  static Dependency patient(Dependency redis) {
    return with(redis, Map.of("spring.data.redis.timeout", "10s"));
  }

  static Dependency with(Dependency redis, Map<String, String> more) {
    var settings = new HashMap<>(redis.settings());
    settings.putAll(more);
    return () -> settings;
  }

  static Pair connectedTo(Dependency redis) {
    return new Pair(RedisClientSide.connectedTo(redis), RedisClientSide.connectedTo(redis));
  }

  void awaitWorking() {
    a.awaitWorkingWith(b);
  }

  @Override
  public void close() {
    a.close();
    b.close();
  }
}
