package org.balanceservice.cache.freshness;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Clocks and waiting. The protocol waits in no other way, so a simulation can drive it. */
public interface Time {
  Time SYSTEM =
      new Time() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public long millis() {
          return System.currentTimeMillis();
        }

        @Override
        public boolean await(CompletableFuture<?> event, long deadline) {
          try {
            Uninterruptibles.getUninterruptibly(event, deadline - nanos(), TimeUnit.NANOSECONDS);
            return true;
          } catch (ExecutionException | TimeoutException e) {
            return event.isDone();
          }
        }
      };

  /** The monotonic clock, in which all deadlines are given. */
  long nanos();

  /** The wall clock. */
  long millis();

  /** Blocks until the event has ended, well or badly. Returns false if the deadline came first. */
  boolean await(CompletableFuture<?> event, long deadline);

  /** As {@link #await}, without blocking. What follows it must not block either. */
  default CompletableFuture<Boolean> within(CompletableFuture<?> event, long deadline) {
    return event
        .handle((result, failure) -> true)
        .completeOnTimeout(false, deadline - nanos(), TimeUnit.NANOSECONDS);
  }

  default void sleep(Duration pause) {
    await(new CompletableFuture<>(), nanos() + pause.toNanos());
  }
}
