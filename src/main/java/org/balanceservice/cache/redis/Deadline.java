package org.balanceservice.cache.redis;

import io.netty.util.Timeout;
import io.netty.util.Timer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * How long Redis may take to answer. A timer wheel keeps it, because {@code orTimeout} would wake a
 * thread for every round trip.
 */
record Deadline(Duration length, Timer timer) {
  /** Ends as the reply does, or fails when the time is up. */
  CompletableFuture<Void> bound(CompletableFuture<?> reply) {
    CompletableFuture<Void> bounded = new CompletableFuture<>();
    Timeout timeout =
        timer.newTimeout(
            expired ->
                bounded.completeExceptionally(
                    new TimeoutException("no answer in " + length.toMillis() + " ms")),
            length.toNanos(),
            TimeUnit.NANOSECONDS);
    var unused =
        reply.whenComplete(
            (result, failure) -> {
              timeout.cancel();
              if (failure == null) {
                bounded.complete(null);
              } else {
                bounded.completeExceptionally(failure);
              }
            });
    return bounded;
  }

  /** Waits for calls that may be queued behind one other batch, however they end. */
  void await(CompletableFuture<?> calls) {
    if (calls.isDone()) {
      return;
    }
    try {
      calls.get(2 * length.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      // The pipeline has counted the failure, and the caller goes on with the results it has.
    }
  }

  /** The call's result if it has succeeded by now, or else the fallback. */
  static <T> T now(CompletableFuture<T> call, T fallback) {
    return call.isDone() && !call.isCompletedExceptionally() ? call.join() : fallback;
  }
}
