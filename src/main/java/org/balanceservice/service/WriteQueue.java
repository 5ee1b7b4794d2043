package org.balanceservice.service;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.balanceservice.account.AccountSink.Accepted;
import org.balanceservice.account.AccountSink.Refused;
import org.balanceservice.account.AccountSink.Result;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Receipt;
import org.balanceservice.account.Write;
import org.balanceservice.concurrent.Batcher;
import org.balanceservice.concurrent.Worker;
import org.balanceservice.freshness.Time;

/** Groups concurrent writes, so that they share one transaction, one sync and one notice. */
public final class WriteQueue implements AutoCloseable {
  private static final int MAX_GROUP = 500;
  private static final int MAX_WAITING = 10_000;
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run);

  /** From this size on, a group spreads the fixed cost of its transaction well enough. */
  private static final int LARGE_GROUP = 8;

  private static final Duration GATHERING = Duration.ofMillis(2);

  private record Waiting(Write write, long deadline, CompletableFuture<Receipt> answer) {
    boolean isOverdue() {
      return System.nanoTime() - deadline > 0;
    }
  }

  private final WritePath path;
  private final BooleanSupplier saturated;
  private final Worker writer = new Worker("balance-writer");
  private final Batcher<Waiting> groups;

  /** {@code saturated} tells whether requests are waiting for a core. */
  public WriteQueue(WritePath path, BooleanSupplier saturated) {
    this.path = path;
    this.saturated = saturated;
    this.groups =
        new Batcher<>(
            MAX_GROUP,
            MAX_WAITING,
            group -> CompletableFuture.runAsync(() -> writeAndGather(group), writer));
  }

  /** Never blocks. The answer is a receipt or a {@link Refusal}. */
  public CompletableFuture<Receipt> submit(Write write) {
    Waiting waiting =
        new Waiting(write, System.nanoTime() + PATIENCE.toNanos(), new CompletableFuture<>());
    enqueue(waiting);
    return waiting.answer;
  }

  @Override
  public void close() {
    writer.close();
  }

  private void enqueue(Waiting waiting) {
    if (writer.isClosing() || !groups.offer(waiting)) {
      shed(waiting);
    }
  }

  /**
   * A transaction costs as much as fifty cached reads, however small it is. So while the cores are
   * short, the next group gathers for a moment. The answers to this one don't wait for that.
   */
  private void writeAndGather(List<Waiting> group) {
    // Asked first, or this group's own answers would count as waiting requests.
    boolean gather = group.size() < LARGE_GROUP && saturated.getAsBoolean();
    write(group);
    if (gather) {
      Time.SYSTEM.sleep(GATHERING);
    }
  }

  private void write(List<Waiting> queued) {
    List<Waiting> group = new ArrayList<>(queued.size());
    for (Waiting waiting : queued) {
      if (waiting.isOverdue()) {
        shed(waiting);
      } else {
        group.add(waiting);
      }
    }
    if (group.isEmpty()) {
      return;
    }
    var unused =
        CompletableFuture.completedFuture(group.stream().map(Waiting::write).toList())
            .thenCompose(path::write)
            .whenComplete(
                (results, failure) -> {
                  for (int i = 0; i < group.size(); i++) {
                    if (failure == null) {
                      answer(group.get(i), results.get(i));
                    } else {
                      group.get(i).answer.completeExceptionally(failure);
                    }
                  }
                });
  }

  private void answer(Waiting waiting, Result result) {
    if (result instanceof Accepted accepted) {
      waiting.answer.complete(accepted.receipt());
    } else if (result instanceof Refused refused) {
      waiting.answer.completeExceptionally(refused.refusal());
    } else if (waiting.deadline - System.nanoTime() < PATIENCE.toNanos() / 2) {
      waiting.answer.completeExceptionally(
          Problem.ACCOUNT_BUSY.because(
              "Another transaction holds account "
                  + waiting.write.id()
                  + ". Nothing was changed."));
    } else {
      AFTER_A_PAUSE.execute(() -> enqueue(waiting));
    }
  }

  private static void shed(Waiting waiting) {
    waiting.answer.completeExceptionally(
        Problem.OVERLOADED.because(
            "Too many writes are waiting for the database. Nothing was changed."));
  }
}
