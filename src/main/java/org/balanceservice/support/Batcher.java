package org.balanceservice.support;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs items in batches, one batch at a time. An item that finds it idle starts at once, and items
 * that arrive meanwhile form the next batch, so batches grow with the load and add no delay.
 */
public final class Batcher<T> {
  private static final Logger log = LoggerFactory.getLogger(Batcher.class);

  private final ToIntFunction<Collection<T>> size;
  private final int maxQueue;
  private final Function<List<T>, CompletableFuture<?>> work;
  private final Queue<T> queue = new ArrayDeque<>();
  private boolean running;

  /**
   * @param work starts a batch without blocking, reports to the items itself, and always ends
   */
  public Batcher(int maxBatch, int maxQueue, Function<List<T>, CompletableFuture<?>> work) {
    this(waiting -> Math.min(maxBatch, waiting.size()), maxQueue, work);
  }

  /**
   * @param size how many of the waiting items, one at least, form the next batch
   */
  public Batcher(
      ToIntFunction<Collection<T>> size,
      int maxQueue,
      Function<List<T>, CompletableFuture<?>> work) {
    this.size = size;
    this.maxQueue = maxQueue;
    this.work = work;
  }

  /** Returns false, and drops the item, when the queue is full. */
  public boolean offer(T item) {
    synchronized (this) {
      if (queue.size() >= maxQueue) {
        return false;
      }
      queue.add(item);
      if (running) {
        return true;
      }
      running = true;
    }
    drain();
    return true;
  }

  /** How many items wait for a batch. */
  public synchronized int queued() {
    return queue.size();
  }

  public synchronized boolean anyQueued(Predicate<T> test) {
    return queue.stream().anyMatch(test);
  }

  private void drain() {
    for (List<T> batch = next(); !batch.isEmpty(); batch = next()) {
      try {
        CompletableFuture<?> done = work.apply(batch);
        if (!done.isDone()) {
          var unused = done.whenComplete((result, failure) -> drain());
          return;
        }
      } catch (RuntimeException e) {
        log.error("A batch could not be started", e);
      }
    }
  }

  private synchronized List<T> next() {
    List<T> batch = new ArrayList<>();
    running = !queue.isEmpty();
    for (int left = running ? size.applyAsInt(queue) : 0; left > 0; left--) {
      batch.add(queue.remove());
    }
    return batch;
  }
}
