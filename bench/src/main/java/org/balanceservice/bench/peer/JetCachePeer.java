package org.balanceservice.bench.peer;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.CacheBuilder;
import com.alicp.jetcache.MultiLevelCache;
import com.alicp.jetcache.SimpleCacheManager;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.redis.lettuce.JetCacheCodec;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Fastjson2KeyConvertor;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import com.alicp.jetcache.template.CacheBuilderTemplate;
import com.alicp.jetcache.template.NotifyMonitorInstaller;
import com.alicp.jetcache.template.QuickConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** JetCache with Caffeine before Redis, and local entries invalidated through a channel. */
final class JetCachePeer implements PeerCache {
  private static final int NEVER_REACHED = 20_000_000;
  private static final String UNLINK_MATCHING =
      "for _, key in ipairs(redis.call('keys', ARGV[1])) do redis.call('unlink', key) end";

  private final RedisClient redis;
  private final String keyPrefix;
  private final Cache<String, AccountView> cache;
  private final Cache<String, AccountView> near;

  JetCachePeer(String redisUrl, String namespace, int localLimit) {
    redis = RedisClient.create(redisUrl);
    keyPrefix = namespace + ":";
    CacheBuilder local = CaffeineCacheBuilder.createCaffeineCacheBuilder();
    CacheBuilder remote =
        RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
            .redisClient(redis)
            .pubSubConnection(redis.connectPubSub(new JetCacheCodec()))
            .broadcastChannel(namespace)
            .keyConvertor(Fastjson2KeyConvertor.INSTANCE)
            .valueEncoder(Kryo5ValueEncoder.INSTANCE)
            .valueDecoder(Kryo5ValueDecoder.INSTANCE);
    @SuppressWarnings("unchecked") // JetCache takes generic varargs.
    var template =
        new CacheBuilderTemplate(
            false,
            Map.of(CacheConsts.DEFAULT_AREA, local),
            Map.of(CacheConsts.DEFAULT_AREA, remote));
    template.getCacheMonitorInstallers().add(new NotifyMonitorInstaller(area -> remote));
    var manager = new SimpleCacheManager();
    manager.setCacheBuilderTemplate(template);
    cache =
        manager.getOrCreateCache(
            QuickConfig.newBuilder(keyPrefix)
                .cacheType(CacheType.BOTH)
                .syncLocal(true)
                .cacheNullValue(true)
                .localLimit(localLimit == 0 ? NEVER_REACHED : localLimit)
                .expire(LIFE)
                .build());
    @SuppressWarnings("unchecked") // The tiers come as an array.
    Cache<String, AccountView> first = ((MultiLevelCache<String, AccountView>) cache).caches()[0];
    near = first;
  }

  @Override
  public @Nullable AccountView get(String id, Function<String, @Nullable AccountView> loader) {
    return cache.computeIfAbsent(id, loader);
  }

  @Override
  public @Nullable AccountView local(String id) {
    return near.get(id);
  }

  @Override
  public void fill(Set<String> ids, Function<Set<String>, Map<String, AccountView>> loader) {
    if (cache.getAll(ids).size() < ids.size()) {
      cache.putAll(loader.apply(ids));
    }
  }

  @Override
  public void invalidate(String id) {
    cache.remove(id);
  }

  @Override
  public void clear() {
    try (var connection = redis.connect()) {
      connection
          .sync()
          .eval(UNLINK_MATCHING, ScriptOutputType.STATUS, new String[0], keyPrefix + "*");
    }
    cache.unwrap(com.github.benmanes.caffeine.cache.Cache.class).invalidateAll();
  }
}
