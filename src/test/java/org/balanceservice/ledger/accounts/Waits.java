package org.balanceservice.ledger.accounts;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.balanceservice.testing.Unchecked;

/** Starts calls on threads of their own, and waits for conditions. */
public final class Waits {
  private Waits() {}

  public static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofMinutes(2))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .dontCatchUncaughtExceptions();
  }

  public static void until(Callable<Boolean> condition) {
    patiently().until(condition);
  }

  public static <T> CompletableFuture<T> inBackground(Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, task -> new Thread(task).start());
  }

  /** Makes this many calls at the same moment, and returns their results in order. */
  public static <T> List<T> atOnce(int count, IntFunction<T> call) {
    var start = new CyclicBarrier(count);
    IntFunction<CompletableFuture<T>> launch =
        i ->
            inBackground(
                () -> {
                  Unchecked.run(start::await);
                  return call.apply(i);
                });
    var calls = IntStream.range(0, count).mapToObj(launch).toList();
    return calls.stream().map(CompletableFuture::join).toList();
  }
}
