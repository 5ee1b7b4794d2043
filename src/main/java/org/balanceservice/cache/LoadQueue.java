package org.balanceservice.cache;

import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.cache.freshness.Unavailable;
import org.balanceservice.support.Batcher;

/**
 * Gathers lookups into batches for the loader threads. Those that arrive during one batch share the
 * next, and those that have waited too long are shed.
 */
final class LoadQueue {
  private static final int IDS_PER_BATCH = 200;
  private static final int MAX_WAITING = 16_384;
  private static final Duration LONGEST_WAIT = Duration.ofMillis(750);

  /**
   * The next batch waits at most this long for each that is running. So one slow query delays no
   * other for long, and a slow database gets larger batches rather than more threads.
   */
  private static final Duration PATIENCE = Duration.ofMillis(10);

  /** One request's lookups, which are never split. */
  private record Waiting(List<Lookup> lookups, long since, Observation trace) {
    long timeline() {
      return lookups.get(0).lease.timeline();
    }

    void fail(Throwable failure) {
      lookups.forEach(lookup -> lookup.answer.completeExceptionally(failure));
    }
  }

  private final Consumer<List<Lookup>> work;
  private final Executor threads;
  private final Time time;
  private final ReadCounts counts;
  private final AtomicInteger running = new AtomicInteger();
  private final Batcher<Waiting> batches =
      new Batcher<>(LoadQueue::sizeOfNext, MAX_WAITING, this::start);

  /**
   * @param work answers lookups on one timeline, or throws; it may block
   */
  LoadQueue(Consumer<List<Lookup>> work, Executor threads, Time time, ReadCounts counts) {
    this.work = work;
    this.threads = threads;
    this.time = time;
    this.counts = counts;
  }

  void add(List<Lookup> lookups, Observation trace) {
    Waiting waiting = new Waiting(lookups, time.nanos(), trace);
    if (!batches.offer(waiting)) {
      shed(waiting);
    }
  }

  private static int sizeOfNext(Collection<Waiting> queue) {
    long timeline = queue.iterator().next().timeline();
    int requests = 0;
    int ids = 0;
    for (Waiting waiting : queue) {
      if (ids >= IDS_PER_BATCH || waiting.timeline() != timeline) {
        break;
      }
      requests++;
      ids += waiting.lookups.size();
    }
    return requests;
  }

  /** The result ends when the next batch may start. */
  private CompletableFuture<?> start(List<Waiting> queued) {
    long now = time.nanos();
    List<Waiting> batch = new ArrayList<>(queued.size());
    for (Waiting waiting : queued) {
      if (now - waiting.since > LONGEST_WAIT.toNanos()) {
        shed(waiting);
      } else {
        batch.add(waiting);
      }
    }
    try {
      if (!batch.isEmpty()) {
        long patience = PATIENCE.toNanos() * (running.get() + 1);
        return time.within(CompletableFuture.runAsync(() -> run(batch), threads), now + patience);
      }
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      batch.forEach(this::shed);
    }
    return CompletableFuture.completedFuture(null);
  }

  /** The batch's spans go to the first of its requests that is traced. */
  private void run(List<Waiting> batch) {
    List<Lookup> lookups = new ArrayList<>();
    Observation trace = Observation.NOOP;
    for (Waiting waiting : batch) {
      lookups.addAll(waiting.lookups);
      trace = trace.isNoop() ? waiting.trace : trace;
    }
    running.incrementAndGet();
    try (var unused = trace.openScope()) {
      work.accept(lookups);
    } catch (RuntimeException | Error e) {
      batch.forEach(waiting -> waiting.fail(e));
    } finally {
      running.decrementAndGet();
    }
  }

  private void shed(Waiting waiting) {
    counts.shed.increment();
    waiting.fail(
        Unavailable.Reason.OVERLOADED.because("Too many reads are waiting for the database."));
  }
}
