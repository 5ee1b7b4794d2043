package org.balanceservice.bench.peer;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Spring Cache on Redis alone, over one shared Lettuce connection. */
final class SpringCachePeer implements PeerCache {
  private final Cache cache;
  private final RedisTemplate<String, AccountView> bulk = new RedisTemplate<>();

  SpringCachePeer(String redisUrl, String namespace) {
    var connections =
        new LettuceConnectionFactory(LettuceConnectionFactory.createRedisConfiguration(redisUrl));
    connections.afterPropertiesSet();
    var json = new JacksonJsonRedisSerializer<>(AccountView.class);
    var manager =
        RedisCacheManager.builder(
                RedisCacheWriter.create(connections, writer -> writer.immediateWrites()))
            .cacheDefaults(
                RedisCacheConfiguration.defaultCacheConfig()
                    .entryTtl(LIFE)
                    .serializeValuesWith(SerializationPair.fromSerializer(json)))
            .build();
    cache = requireNonNull(manager.getCache(namespace));
    bulk.setConnectionFactory(connections);
    bulk.setKeySerializer(RedisSerializer.string());
    bulk.setValueSerializer(json);
    bulk.afterPropertiesSet();
  }

  @Override
  public @Nullable AccountView get(String id, Function<String, @Nullable AccountView> loader) {
    Cache.ValueWrapper cached = cache.get(id);
    if (cached != null) {
      return (AccountView) cached.get();
    }
    AccountView loaded = loader.apply(id);
    cache.put(id, loaded);
    return loaded;
  }

  /** Spring Cache has no bulk call, so this writes the keys and values that it would. */
  @Override
  public void fill(Set<String> ids, Function<Set<String>, Map<String, AccountView>> loader) {
    Map<String, AccountView> entries = new HashMap<>();
    loader.apply(ids).forEach((id, account) -> entries.put(cache.getName() + "::" + id, account));
    bulk.opsForValue().multiSet(entries);
  }

  @Override
  public void invalidate(String id) {
    cache.evict(id);
  }

  @Override
  public void clear() {
    cache.invalidate();
  }
}
