package org.balanceservice.retry;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.store.Outbox;

/** Takes over the deletes that Redis did not. */
interface RetryTopic extends AutoCloseable {
  /** For a deployment with no Kafka, where rows wait in the change log for the sweeper. */
  RetryTopic NONE =
      new RetryTopic() {
        @Override
        public CompletableFuture<Boolean> handOver(List<Outbox.Row> rows) {
          return CompletableFuture.completedFuture(false);
        }

        @Override
        public Deliveries.Status status() {
          return new Deliveries.Status("off", 0, 0, 0, 0);
        }
      };

  /** Never blocks. Ends normally, saying whether the topic now holds every row's delete. */
  CompletableFuture<Boolean> handOver(List<Outbox.Row> rows);

  /** The topic's share of the figures. */
  Deliveries.Status status();

  default void start() {}

  @Override
  default void close() {}
}
