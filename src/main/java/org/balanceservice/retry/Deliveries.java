package org.balanceservice.retry;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.store.Outbox;

/** Gets each change's Redis delete done: at once if it can, otherwise through Kafka or a sweep. */
public interface Deliveries {
  /**
   * The deletes that are still owed.
   *
   * @param kafka up, down or off
   * @param awaiting overdue change rows plus records on the topic that are not yet consumed
   * @param oldestSeconds the age of the oldest of them that this instance knows of
   * @param retried deletes that this instance has landed on a retry
   * @param deadLetters malformed records that this instance has set aside
   */
  record Status(String kafka, long awaiting, long oldestSeconds, long retried, long deadLetters) {}

  /** Deletes the rows' keys. Never blocks. Ends normally as soon as the first try has ended. */
  CompletableFuture<Void> invalidate(long history, List<Outbox.Row> rows);

  /** Never blocks. */
  Status status();
}
