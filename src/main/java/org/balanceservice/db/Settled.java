package org.balanceservice.db;

import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.balanceservice.cache.freshness.Epoch;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.ledger.rules.Refusal;
import org.springframework.stereotype.Component;

/** Holds back what was learned from the database, until no instance can answer from before it. */
@Component
public record Settled(Freshness freshness) {

  /**
   * Runs work on the database, and gives its result or its refusal once all that it may have seen
   * or done is settled. The work is given the timeline, and runs on the caller's thread.
   */
  public <T> CompletableFuture<T> run(LongFunction<T> work) {
    Epoch epoch = freshness.lastLease().epoch();
    CompletableFuture<T> result;
    try {
      result = CompletableFuture.completedFuture(work.apply(epoch.timeline()));
    } catch (Refusal refusal) {
      if (refusal.problem().status() == 503) {
        throw refusal;
      }
      result = CompletableFuture.failedFuture(refusal);
    }
    CompletableFuture<T> answer = result;
    return epoch.settlement().settle().thenCompose(outcome -> answer);
  }

  /**
   * As {@link #run}, for a result that shows no commit later than the one at its position. That one
   * is most often settled already, and then the lease, not a beat, vouches for the timeline.
   */
  public <T> CompletableFuture<T> run(LongFunction<T> work, ToLongFunction<T> position) {
    Epoch epoch = freshness.lease().join().epoch();
    T result = work.apply(epoch.timeline());
    return epoch.settlement().settle(position.applyAsLong(result)).thenApply(outcome -> result);
  }
}
