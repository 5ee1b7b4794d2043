package org.balanceservice.cache;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The tier that instances share. Nothing it returns is trusted before the freshness test. No call
 * blocks, and each result ends soon.
 */
public interface SharedCache {
  /** For a deployment with no Redis. */
  SharedCache NONE =
      new SharedCache() {
        @Override
        public CompletableFuture<Map<String, Cached>> get(long timeline, List<String> ids) {
          return CompletableFuture.completedFuture(Map.of());
        }

        @Override
        public CompletableFuture<Void> put(Map<String, Cached> values) {
          return CompletableFuture.completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> delete(long timeline, Collection<String> ids) {
          return CompletableFuture.completedFuture(null);
        }
      };

  /**
   * The values held. It never fails: what can't be had is missing. It may overtake a put or a
   * delete that has not ended.
   */
  CompletableFuture<Map<String, Cached>> get(long timeline, List<String> ids);

  /** Stores values until they expire. Fails unless all were stored. */
  CompletableFuture<Void> put(Map<String, Cached> values);

  /** Deletes values. Fails unless all are known to be gone. */
  CompletableFuture<Void> delete(long timeline, Collection<String> ids);
}
