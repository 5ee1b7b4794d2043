package org.balanceservice.cache.invalidation;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.freshness.Change;

/** Deletes changed values from Redis. */
public interface Invalidator {
  /** Never blocks. Ends normally as soon as the first try has ended. */
  CompletableFuture<Void> invalidate(long timeline, List<Change> changes);
}
