package org.balanceservice.retry;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.concurrent.Worker;
import org.balanceservice.store.Outbox;
import org.springframework.context.SmartLifecycle;

/**
 * Delivers change rows: first on behalf of their writer, then by sweeping up those left overdue. A
 * row counts as delivered only once Redis or Kafka has it, so any other outcome is tried again.
 */
final class Courier implements Deliveries, SmartLifecycle {
  private static final Duration SWEEP_PAUSE = Duration.ofSeconds(1);
  private static final Duration OVERDUE = Duration.ofSeconds(2);
  private static final int PAGE = 1000;
  private static final int PAGES_PER_SWEEP = 50;

  private final SharedCache cache;
  private final Outbox outbox;
  private final RetryTopic topic;
  private final Worker sweeper = new Worker("sweeper");
  private final AtomicLong swept = new AtomicLong();
  private volatile Outbox.Backlog backlog = new Outbox.Backlog(0, Duration.ZERO);
  private volatile boolean running;

  /** Kept between sweeps, so that a page that keeps failing doesn't hide the pages behind it. */
  private long cursor;

  Courier(SharedCache cache, Outbox outbox, RetryTopic topic) {
    this.cache = cache;
    this.outbox = outbox;
    this.topic = topic;
  }

  @Override
  public CompletableFuture<Void> invalidate(long history, List<Outbox.Row> rows) {
    return delete(history, rows)
        .thenAccept(
            deleted -> {
              if (!deleted) {
                var unused = handOver(rows);
              }
            });
  }

  @Override
  public Status status() {
    Status kafka = topic.status();
    Outbox.Backlog rows = backlog;
    return new Status(
        kafka.kafka(),
        kafka.awaiting() + rows.rows(),
        Math.max(kafka.oldestSeconds(), rows.oldest().toSeconds()),
        kafka.retried() + swept.get(),
        kafka.deadLetters());
  }

  @Override
  public void start() {
    running = true;
    topic.start();
    sweeper.every(SWEEP_PAUSE, this::sweep);
  }

  @Override
  public void stop() {
    running = false;
    topic.close();
    sweeper.close();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Stops after the web server has drained, and before Redis. */
  @Override
  public int getPhase() {
    return 2;
  }

  void sweep() {
    OptionalLong history = outbox.history();
    if (history.isEmpty()) {
      return;
    }
    backlog = outbox.backlog(OVERDUE);
    if (backlog.rows() == 0) {
      cursor = 0;
      return;
    }
    for (int page = 0; page < PAGES_PER_SWEEP && !sweeper.isClosing(); page++) {
      List<Outbox.Row> rows = outbox.overdue(OVERDUE, cursor, PAGE);
      cursor = rows.size() < PAGE ? 0 : rows.get(PAGE - 1).id();
      if (rows.isEmpty() || !retry(history.getAsLong(), rows) || cursor == 0) {
        return;
      }
    }
  }

  private boolean retry(long history, List<Outbox.Row> rows) {
    if (!delete(history, rows).join()) {
      return handOver(rows).join();
    }
    if (cache != SharedCache.NONE) {
      swept.addAndGet(rows.size());
    }
    return true;
  }

  private CompletableFuture<Boolean> delete(long history, List<Outbox.Row> rows) {
    return cache
        .delete(history, rows.stream().map(row -> row.change().id()).toList())
        .handle((result, failure) -> mark(rows, failure == null));
  }

  private CompletableFuture<Boolean> handOver(List<Outbox.Row> rows) {
    return topic.handOver(rows).thenApply(accepted -> mark(rows, accepted));
  }

  private boolean mark(List<Outbox.Row> rows, boolean delivered) {
    if (delivered) {
      outbox.delivered(rows);
    }
    return delivered;
  }
}
