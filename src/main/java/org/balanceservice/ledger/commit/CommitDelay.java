package org.balanceservice.ledger.commit;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;

/**
 * Lets the next group gather for a moment while writes overlap. A group costs a transaction, and a
 * beat on every instance, whatever its size. A caller who writes alone is never delayed.
 */
final class CommitDelay {
  private record Wait(int writes, CompletableFuture<Void> gathered) {}

  private final IntSupplier queued;
  private volatile Wait current = new Wait(0, new CompletableFuture<>());

  /**
   * @param queued how many writes wait for the next group
   */
  CommitDelay(IntSupplier queued) {
    this.queued = queued;
  }

  /** Ends once as many writes are queued as were under way when the last group committed. */
  CompletableFuture<Void> after(int underWay) {
    int writes = Math.min(GroupSizes.NEVER_SPLIT, underWay);
    Wait next = new Wait(writes == 1 ? 0 : writes, new CompletableFuture<>());
    current = next;
    check();
    return next.gathered;
  }

  /** Call it after each write is queued. */
  void check() {
    Wait wait = current;
    if (!wait.gathered.isDone() && queued.getAsInt() >= wait.writes) {
      wait.gathered.complete(null);
    }
  }
}
