package org.balanceservice.bench.peer;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RLocalCachedMap;
import org.redisson.api.options.LocalCachedMapOptions;
import org.redisson.api.options.LocalCachedMapOptions.CacheProvider;
import org.redisson.api.options.LocalCachedMapOptions.EvictionPolicy;
import org.redisson.api.options.LocalCachedMapOptions.ReconnectionStrategy;
import org.redisson.api.options.LocalCachedMapOptions.SyncStrategy;
import org.redisson.config.Config;

/** Redisson's map with a local cache, which is Caffeine if it is bounded. */
final class RedissonPeer implements PeerCache {
  /** The map holds no nulls. No account has this version. */
  private static final AccountView ABSENT = new AccountView("", "", "", 0);

  private final RLocalCachedMap<String, AccountView> map;
  private final Map<String, AccountView> entries;

  RedissonPeer(String redisUrl, String namespace, int localLimit) {
    var config = new Config();
    config.useSingleServer().setAddress(redisUrl);
    map =
        Redisson.create(config)
            .getLocalCachedMap(
                LocalCachedMapOptions.<String, AccountView>name(namespace)
                    .cacheSize(localLimit)
                    .cacheProvider(
                        localLimit == 0 ? CacheProvider.REDISSON : CacheProvider.CAFFEINE)
                    .evictionPolicy(EvictionPolicy.NONE)
                    .useObjectAsCacheKey(localLimit == 0)
                    .syncStrategy(SyncStrategy.INVALIDATE)
                    .reconnectionStrategy(ReconnectionStrategy.CLEAR));
    entries = map.getCachedMap();
  }

  @Override
  public @Nullable AccountView get(String id, Function<String, @Nullable AccountView> loader) {
    AccountView cached = map.get(id);
    if (cached != null) {
      return cached.version() == ABSENT.version() ? null : cached;
    }
    AccountView loaded = loader.apply(id);
    map.fastPut(id, loaded == null ? ABSENT : loaded);
    return loaded;
  }

  @Override
  public @Nullable AccountView local(String id) {
    AccountView cached = entries.get(id);
    return cached == null || cached.version() == ABSENT.version() ? null : cached;
  }

  @Override
  public void fill(Set<String> ids, Function<Set<String>, Map<String, AccountView>> loader) {
    if (map.getAll(ids).size() < ids.size()) {
      map.putAll(loader.apply(ids));
    }
  }

  @Override
  public void invalidate(String id) {
    map.fastRemove(id);
  }

  @Override
  public void clear() {
    map.clear();
  }
}
