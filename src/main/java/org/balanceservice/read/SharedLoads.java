package org.balanceservice.read;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.balanceservice.account.AccountId;
import org.balanceservice.freshness.Time;
import org.jspecify.annotations.Nullable;

/**
 * Lets the loads that arrive during a query share the next one. A load that finds none running
 * starts at once, and so does one that has waited briefly, so a slow query delays no other.
 */
final class SharedLoads implements AccountSource {
  private static final int MAX_IDS = 200;

  private record Query(
      long timeline, Set<AccountId> ids, CompletableFuture<Map<AccountId, Stored>> found) {}

  private final AccountSource source;
  private final Duration patience;
  private CompletableFuture<?> latest = CompletableFuture.completedFuture(null);

  /** Not yet sent. A load never joins a query that has begun, since that may miss a write. */
  private @Nullable Query gathering;

  SharedLoads(AccountSource source, Duration patience) {
    this.source = source;
    this.patience = patience;
  }

  /** The result may hold other loads' accounts too. */
  @Override
  public Map<AccountId, Stored> load(long timeline, List<AccountId> ids) {
    Query query;
    CompletableFuture<?> before = null;
    synchronized (this) {
      if (gathering == null || gathering.timeline != timeline || gathering.ids.size() >= MAX_IDS) {
        gathering = new Query(timeline, new LinkedHashSet<>(), new CompletableFuture<>());
        before = latest;
      }
      query = gathering;
      query.ids.addAll(ids);
    }
    if (before != null) {
      Time.SYSTEM.await(before, System.nanoTime() + patience.toNanos());
      send(query);
    }
    try {
      return query.found.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  @SuppressWarnings("ReferenceEquality") // A later query may be gathering the same ids.
  private void send(Query query) {
    synchronized (this) {
      gathering = gathering == query ? null : gathering;
      latest = query.found;
    }
    query.found.completeAsync(
        () -> source.load(query.timeline, List.copyOf(query.ids)), Runnable::run);
  }
}
