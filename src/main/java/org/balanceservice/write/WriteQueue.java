package org.balanceservice.write;

import com.google.common.collect.Collections2;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Command;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Receipt;
import org.balanceservice.account.Refusal;
import org.balanceservice.freshness.Time;
import org.balanceservice.support.Batcher;
import org.balanceservice.support.Spans;
import org.balanceservice.write.AccountSink.Accepted;
import org.balanceservice.write.AccountSink.Refused;
import org.balanceservice.write.AccountSink.Result;

/** Groups concurrent commands, so that they share one transaction, one sync and one settling. */
public final class WriteQueue {
  /** More than this would not raise the rate of writes, and would only slow the reads. */
  private static final int MAX_UNANSWERED = 2_000;

  /** An eighth of the heap may go to unanswered requests, at about 48 KB each. */
  private static final long HEAP_PER_UNANSWERED = 8 * 48 * 1024;

  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /**
   * The next group gathers while this one settles, which costs each instance as much as a commit. A
   * settling that takes longer than this, as with a frozen instance, holds up no later group.
   */
  private static final Duration SETTLING_TO_SHARE = Duration.ofMillis(10);

  private static final Executor AFTER_A_PAUSE =
      CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run);

  private static final class Waiting {
    final Command command;
    final long deadline = System.nanoTime() + PATIENCE.toNanos();
    final CompletableFuture<Receipt> answer = new CompletableFuture<>();
    volatile Observation span;

    Waiting(Command command, Observation span) {
      this.command = command;
      this.span = span;
    }
  }

  private final WritePath path;
  private final Spans spans;
  private final Batcher<Waiting> groups;
  private final Semaphore room =
      new Semaphore(
          (int) Math.min(MAX_UNANSWERED, Runtime.getRuntime().maxMemory() / HEAP_PER_UNANSWERED));

  WriteQueue(WritePath path, Executor writer, Spans spans) {
    this.path = path;
    this.spans = spans;
    GroupSizes sizes = new GroupSizes();
    this.groups =
        new Batcher<>(
            queued -> sizes.next(Collections2.transform(queued, waiting -> waiting.command)),
            Integer.MAX_VALUE,
            group -> start(group, writer));
  }

  /**
   * Never blocks. The answer is a receipt or a {@link Refusal}, on a thread that must not block.
   */
  public CompletableFuture<Receipt> submit(Command command) {
    if (!room.tryAcquire()) {
      return CompletableFuture.failedFuture(overloaded());
    }
    return enqueue(command).whenComplete((receipt, failure) -> room.release());
  }

  /** For the service's own commands, which bound themselves and must go on under overload. */
  CompletableFuture<Receipt> enqueue(Command command) {
    Waiting waiting = new Waiting(command, spans.start("balance.database"));
    groups.offer(waiting);
    return waiting.answer.whenComplete((receipt, failure) -> waiting.span.stop());
  }

  private CompletableFuture<Void> start(List<Waiting> group, Executor writer) {
    try {
      return CompletableFuture.runAsync(() -> write(group), writer);
    } catch (RejectedExecutionException stopping) {
      group.forEach(waiting -> waiting.answer.completeExceptionally(overloaded()));
      return CompletableFuture.completedFuture(null);
    }
  }

  private void write(List<Waiting> queued) {
    List<Waiting> group = new ArrayList<>(queued.size());
    for (Waiting waiting : queued) {
      if (System.nanoTime() - waiting.deadline > 0) {
        waiting.answer.completeExceptionally(overloaded());
      } else {
        group.add(waiting);
      }
    }
    if (group.isEmpty()) {
      return;
    }
    CompletableFuture<List<Result>> settled =
        CompletableFuture.completedFuture(group.stream().map(waiting -> waiting.command).toList())
            .thenCompose(path::write);
    group.forEach(waiting -> waiting.span = spans.follow(waiting.span, "balance.settle"));
    var unused =
        settled.whenComplete(
            (results, failure) -> {
              for (int i = 0; i < group.size(); i++) {
                if (failure == null) {
                  answer(group.get(i), results.get(i));
                } else {
                  group.get(i).answer.completeExceptionally(failure);
                }
              }
            });
    Time.SYSTEM.await(settled, System.nanoTime() + SETTLING_TO_SHARE.toNanos());
  }

  private void answer(Waiting waiting, Result result) {
    if (result instanceof Accepted accepted) {
      waiting.answer.complete(accepted.receipt());
    } else if (result instanceof Refused refused) {
      waiting.answer.completeExceptionally(refused.refusal());
    } else if (waiting.deadline - System.nanoTime() < PATIENCE.toNanos() / 2) {
      List<AccountId> ids = waiting.command.accounts();
      waiting.answer.completeExceptionally(
          Problem.ACCOUNT_BUSY.because(
              "Another transaction holds "
                  + (waiting.command instanceof Command.OnAccount
                      ? "account " + ids.get(0)
                      : "an account of this request")
                  + ". Nothing was changed."));
    } else {
      AFTER_A_PAUSE.execute(() -> groups.offer(waiting));
    }
  }

  private static Refusal overloaded() {
    return Problem.OVERLOADED.because(
        "Too many writes are waiting for the database. Nothing was changed.");
  }
}
