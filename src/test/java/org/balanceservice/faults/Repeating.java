package org.balanceservice.faults;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.balanceservice.testing.Unchecked;

/** Threads that repeat a step until closed. A step that threw fails the closing. */
final class Repeating implements Damage {
  private final ExecutorService executor = Executors.newCachedThreadPool();
  private final List<CompletableFuture<Void>> threads;
  private volatile boolean closed;

  /** The step is given its thread's number. */
  Repeating(int count, IntConsumer step) {
    threads =
        IntStream.range(0, count)
            .mapToObj(number -> CompletableFuture.runAsync(() -> repeat(step, number), executor))
            .toList();
  }

  private void repeat(IntConsumer step, int number) {
    while (!closed) {
      step.accept(number);
    }
  }

  @Override
  public void close() {
    closed = true;
    executor.shutdown();
    var all = CompletableFuture.allOf(threads.toArray(CompletableFuture[]::new));
    Unchecked.run(() -> all.get(2, TimeUnit.MINUTES));
  }
}
