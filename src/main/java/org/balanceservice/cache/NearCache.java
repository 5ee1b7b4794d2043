package org.balanceservice.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.jspecify.annotations.Nullable;

/** The in-process tier. Expired and outdated values stay until evicted, for {@code max-stale}. */
public final class NearCache {
  /** With a body of 150 bytes and a short id, as the benchmark measures it. */
  private static final long BYTES_PER_ENTRY = 360;

  private final long capacity;
  private volatile Cache<String, Cached> entries;

  /** Holds up to {@code size} entries, but no more than fit in a quarter of the heap. */
  public NearCache(long size) {
    capacity = Math.min(size, Runtime.getRuntime().maxMemory() / 4 / BYTES_PER_ENTRY);
    entries = empty(capacity);
  }

  public boolean isOn() {
    return capacity > 0;
  }

  public @Nullable Cached get(String id) {
    return entries.getIfPresent(id);
  }

  public void put(String id, Cached value) {
    if (isOn()) {
      entries.asMap().merge(id, value, NearCache::newer);
    }
  }

  /** As {@link #put}, but only for an id that has been read. */
  void replace(String id, Cached value) {
    entries.asMap().computeIfPresent(id, (same, old) -> newer(old, value));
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

  /** A slow load must not undo what the log brought. The wrong choice would only cost a miss. */
  private static Cached newer(Cached old, Cached next) {
    boolean overtaken =
        old.timeline() == next.timeline()
            && old.version() > next.version()
            && old.ticket() >= next.ticket();
    return overtaken ? old : next;
  }

  private static Cache<String, Cached> empty(long capacity) {
    // Upkeep on the calling thread is cheaper than waking a pool for it.
    return Caffeine.newBuilder().maximumSize(capacity).executor(Runnable::run).build();
  }
}
