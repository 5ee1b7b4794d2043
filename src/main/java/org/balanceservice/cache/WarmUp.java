package org.balanceservice.cache;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.cache.freshness.Unavailable;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Fills this instance's near cache, and Redis, ahead of the reads, one job at a time. */
@Component
public final class WarmUp {
  public static final int MAX_IDS = 1_000_000;

  /** An unfinished job that has not reported for this long has lost its instance. */
  public static final Duration SILENCE = Duration.ofSeconds(30);

  /** Keeps the jobs' progress where every instance can read it. */
  public interface Reports {
    void report(WarmUpProgress progress);

    void deleteOld();
  }

  private static final int AT_START = 10_000;
  private static final int MAX_JOBS = 8;
  private static final int BATCH = 100;
  private static final int MAX_FAILURES = 20;
  private static final Duration AFTER_FAILURE = Duration.ofMillis(500);
  private static final Duration SIGN_OF_LIFE = SILENCE.dividedBy(6);

  private static final class Job {
    final List<String> ids;
    final int share;
    volatile WarmUpProgress progress;
    @Nullable WarmUpProgress stored;
    long storedAt;

    Job(List<String> ids, int share) {
      this.ids = ids;
      this.share = share;
      this.progress = WarmUpProgress.queued(ids.size());
    }
  }

  private final Preloader preloader;
  private final Catalog catalog;
  private final Reports reports;

  /** Counts ids, because a waiting job holds its own in memory. */
  private final Semaphore room = new Semaphore(MAX_IDS);

  /** In the order of their arrival, and each until its end is stored. */
  private final Queue<Job> jobs = new ConcurrentLinkedQueue<>();

  private volatile boolean closing;

  WarmUp(Preloader preloader, Catalog catalog, Reports reports) {
    this.preloader = preloader;
    this.catalog = catalog;
    this.reports = reports;
  }

  /** This instance's jobs. They name no id, so a monitoring key may see them. */
  public List<WarmUpProgress> unfinished() {
    return jobs.stream()
        .map(job -> job.progress.withoutIds())
        .filter(job -> !job.hasEnded())
        .toList();
  }

  public WarmUpProgress ofIds(List<String> ids) {
    return submit(ids.size(), () -> ids.stream().distinct().toList());
  }

  public WarmUpProgress ofRecent(int count) {
    return submit(count, () -> catalog.recentlyChanged(count));
  }

  /** It renews nothing: what the fleet has in Redis will do, and spares the database. */
  @Scheduled(initialDelay = 0)
  void atStart() {
    run(new Job(catalog.recentlyChanged(AT_START), 0), false);
  }

  @Scheduled(fixedDelay = 100)
  void runQueued() {
    for (Job job : jobs) {
      if (!job.progress.hasEnded()) {
        run(job, true);
      }
    }
  }

  @Scheduled(fixedDelay = 200)
  void storeProgress() {
    for (Job job : List.copyOf(jobs)) {
      WarmUpProgress progress = job.progress;
      if (!progress.equals(job.stored)
          || System.nanoTime() - job.storedAt > SIGN_OF_LIFE.toNanos()) {
        store(job, progress);
      }
      if (progress.hasEnded()) {
        jobs.remove(job);
        room.release(job.share);
      }
    }
  }

  @EventListener(ContextClosedEvent.class)
  void giveUp() {
    closing = true;
  }

  private WarmUpProgress submit(int atMost, Supplier<List<String>> ids) {
    int share = Ints.constrainToRange(atMost, MAX_IDS / MAX_JOBS, MAX_IDS);
    if (!room.tryAcquire(share)) {
      throw Unavailable.Reason.OVERLOADED.because(
          "An instance takes up to %d warm-ups with %d ids in all. Wait for one to end."
              .formatted(MAX_JOBS, MAX_IDS));
    }
    try {
      Job job = new Job(ids.get(), share);
      WarmUpProgress queued = job.progress;
      reports.deleteOld();
      store(job, queued);
      jobs.add(job);
      return queued;
    } catch (RuntimeException e) {
      room.release(share);
      throw e;
    }
  }

  private void store(Job job, WarmUpProgress progress) {
    reports.report(progress);
    job.stored = progress;
    job.storedAt = System.nanoTime();
  }

  private void run(Job job, boolean renew) {
    WarmUpProgress progress = job.progress.in("running");
    try {
      for (List<String> batch : Lists.partition(job.ids, BATCH)) {
        job.progress = progress;
        Optional<List<String>> missing = preload(batch, renew);
        if (missing.isEmpty()) {
          break;
        }
        progress = progress.after(batch.size(), missing.get());
      }
    } finally {
      job.progress = progress.in(progress.done() == progress.total() ? "done" : "failed");
    }
  }

  /**
   * Returns the ids that don't exist, unless it gave up. It rests twice as long as it worked, so it
   * slows down when live traffic makes the work slow.
   */
  private Optional<List<String>> preload(List<String> batch, boolean renew) {
    for (int failures = 0; failures < MAX_FAILURES && !closing; failures++) {
      long began = System.nanoTime();
      try {
        CompletableFuture<List<String>> missing = preloader.preload(batch, renew);
        Time.SYSTEM.sleep(Duration.ofNanos(2 * (System.nanoTime() - began)));
        return Optional.of(missing.join());
      } catch (RuntimeException shed) {
        Time.SYSTEM.sleep(AFTER_FAILURE);
      }
    }
    return Optional.empty();
  }
}
