package org.balanceservice.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.balanceservice.account.AccountId;
import org.jspecify.annotations.Nullable;

/** The in-process tier. Expired and outdated values stay until evicted, for {@code max-stale}. */
public final class NearCache {
  private static final long BYTES_PER_ENTRY = 500;

  private final long capacity;
  private volatile Cache<AccountId, Cached> entries;

  /** Holds up to {@code size} entries, but no more than fit in a quarter of the heap. */
  public NearCache(long size) {
    capacity = Math.min(size, Runtime.getRuntime().maxMemory() / 4 / BYTES_PER_ENTRY);
    entries = empty(capacity);
  }

  public boolean isOn() {
    return capacity > 0;
  }

  public @Nullable Cached get(AccountId id) {
    return entries.getIfPresent(id);
  }

  public void put(Cached value) {
    if (isOn()) {
      entries.put(value.balance().id(), value);
    }
  }

  /** Takes no time at any size, so the heartbeat can call it. */
  public void clear() {
    entries = empty(capacity);
  }

  public long size() {
    return entries.estimatedSize();
  }

  public long capacity() {
    return capacity;
  }

  private static Cache<AccountId, Cached> empty(long capacity) {
    // Upkeep on the calling thread is cheaper than waking a pool for it.
    return Caffeine.newBuilder().maximumSize(capacity).executor(Runnable::run).build();
  }
}
