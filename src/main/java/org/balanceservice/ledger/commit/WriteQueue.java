package org.balanceservice.ledger.commit;

import com.google.common.collect.Collections2;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.commit.AccountSink.AwaitsExpiry;
import org.balanceservice.ledger.commit.AccountSink.Busy;
import org.balanceservice.ledger.commit.AccountSink.Decided;
import org.balanceservice.ledger.commit.AccountSink.Failed;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Receipt;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Work;
import org.balanceservice.support.Batcher;
import org.balanceservice.support.Spans;
import org.jspecify.annotations.Nullable;

/** Groups concurrent commands, so that they share one transaction, one sync and one settling. */
public final class WriteQueue {
  /** More than this would not raise the rate of writes, and would only slow the reads. */
  private static final int MAX_UNANSWERED = 2_000;

  /** An eighth of the heap may go to unanswered requests, at about 48 KB each. */
  private static final long HEAP_PER_UNANSWERED = 8 * 48 * 1024;

  /** How long a command may wait for its turn. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** How long it may wait for another transaction's lock. */
  private static final Duration PATIENCE_FOR_A_LOCK = Duration.ofMillis(2_500);

  /** How long it may wait while its account's due holds are released, many to a group. */
  private static final Duration PATIENCE_FOR_EXPIRY = Duration.ofSeconds(40);

  /** Between two tries at a lock. */
  static final Duration PAUSE = Duration.ofMillis(20);

  /**
   * The next group gathers while this one settles, which costs each instance as much as a commit. A
   * settling that takes longer than this, as with a frozen instance, holds up no later group.
   */
  private static final Duration SETTLING_TO_SHARE = Duration.ofMillis(10);

  /** The {@link CommitDelay} lasts no longer than the last group took, and no longer than this. */
  private static final Duration LONGEST_DELAY = Duration.ofMillis(10);

  /** The {@link WritePath}. */
  interface Path {
    CompletableFuture<List<Result>> write(List<Work> group);
  }

  /** Work that has no answer yet. One thread at a time has it. */
  private static final class Waiting {
    final Work work;
    final boolean waitsForLocks;
    final long arrivedAt;
    final CompletableFuture<Result> answer = new CompletableFuture<>();
    volatile long patientSince;
    volatile @Nullable Busy lock;
    volatile Observation span;
    volatile boolean gaveWay;

    Waiting(Work work, boolean waitsForLocks, long now, Observation span) {
      this.work = work;
      this.waitsForLocks = waitsForLocks;
      this.arrivedAt = now;
      this.patientSince = now;
      this.span = span;
    }

    boolean isLarge() {
      return GroupSizes.isLarge(work.size());
    }

    void refuse(Refusal refusal) {
      answer.completeExceptionally(refusal);
    }
  }

  private final Path path;
  private final Executor afterAPause;
  private final Time time;
  private final Spans spans;
  private final Batcher<Waiting> groups;
  private final CommitDelay delay;
  private final Semaphore room;
  private final BlockedWrites<Waiting> blocked;
  private final AtomicBoolean retryIsDue = new AtomicBoolean();

  /**
   * @param places how many callers may be unanswered
   * @param afterAPause runs a task one {@link #PAUSE} from now
   */
  WriteQueue(Path path, int places, Executor writer, Executor afterAPause, Time time, Spans spans) {
    this.path = path;
    this.afterAPause = afterAPause;
    this.time = time;
    this.spans = spans;
    room = new Semaphore(places);
    // That is at most half of the places that the web server has for writes.
    blocked = new BlockedWrites<>(places / 4);
    GroupSizes sizes = new GroupSizes();
    groups =
        new Batcher<>(
            queued -> sizes.next(Collections2.transform(queued, waiting -> waiting.work)),
            Integer.MAX_VALUE,
            group -> start(group, writer));
    delay = new CommitDelay(groups::queued);
  }

  static int placesThatFitTheHeap() {
    return (int) Math.min(MAX_UNANSWERED, Runtime.getRuntime().maxMemory() / HEAP_PER_UNANSWERED);
  }

  /**
   * Never blocks. The answer is a receipt, a {@link Refusal} or an outage, on a thread that must
   * not block.
   */
  public CompletableFuture<Receipt> submit(Command command) {
    if (!room.tryAcquire()) {
      return CompletableFuture.failedFuture(overloaded());
    }
    return enqueue(command, true)
        .thenApply(WriteQueue::receipt)
        .whenComplete((receipt, failure) -> room.release());
  }

  /**
   * For the service's own commands, which bound themselves and must go on under overload. One that
   * meets a lock is refused at once.
   */
  public CompletableFuture<Receipt> tryOnce(Command command) {
    return enqueue(command, false).thenApply(WriteQueue::receipt);
  }

  /** A command is {@link Accepted}, and a sequence {@link Decided}. All else is a failure. */
  CompletableFuture<Result> enqueue(Work work, boolean waitsForLocks) {
    Waiting waiting =
        new Waiting(work, waitsForLocks, time.nanos(), spans.start("balance.database"));
    groups.offer(waiting);
    delay.check();
    return waiting.answer.whenComplete((result, failure) -> waiting.span.stop());
  }

  private CompletableFuture<Void> start(List<Waiting> group, Executor writer) {
    try {
      return CompletableFuture.runAsync(() -> write(group), writer);
    } catch (RejectedExecutionException stopping) {
      group.forEach(waiting -> waiting.refuse(overloaded()));
      return CompletableFuture.completedFuture(null);
    }
  }

  private void write(List<Waiting> queued) {
    List<Waiting> group = new ArrayList<>(queued.size());
    for (Waiting waiting : queued) {
      if (hasPassed(PATIENCE, waiting.patientSince)) {
        waiting.refuse(overloaded());
      } else if (waiting.isLarge() && !waiting.gaveWay && groups.anyQueued(w -> !w.isLarge())) {
        // Once only, so single writes wait for one slice of a batch, and can't starve the next.
        waiting.gaveWay = true;
        groups.offer(waiting);
      } else {
        group.add(waiting);
      }
    }
    if (group.isEmpty()) {
      return;
    }
    long began = time.nanos();
    CompletableFuture<List<Result>> settled =
        CompletableFuture.completedFuture(group.stream().map(waiting -> waiting.work).toList())
            .thenCompose(path::write);
    // Before any answer, or a caller who writes again at once would count twice.
    int underWay = group.size() + groups.queued();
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
    int legs = group.stream().mapToInt(waiting -> waiting.work.size()).sum();
    if (!GroupSizes.isLarge(legs) && !groups.anyQueued(Waiting::isLarge)) {
      letNextGroupGather(settled, underWay, began);
    }
  }

  /** Only a small group gains by company. */
  private void letNextGroupGather(CompletableFuture<?> settled, int underWay, long began) {
    time.await(settled, time.nanos() + SETTLING_TO_SHARE.toNanos());
    long now = time.nanos();
    time.await(delay.after(underWay), now + Math.min(now - began, LONGEST_DELAY.toNanos()));
  }

  private void answer(Waiting waiting, Result result) {
    Busy lock = waiting.lock;
    if (lock != null && !lock.equals(result)) {
      blocked.takeAll(lock).forEach(groups::offer);
    }
    if (result instanceof Accepted || result instanceof Decided) {
      waiting.answer.complete(result);
    } else if (result instanceof Refused refused) {
      waiting.refuse(refused.refusal());
    } else if (result instanceof Failed failed) {
      waiting.refuse(failed.refusal());
    } else if (result instanceof Busy busy) {
      waitForLock(waiting, busy);
    } else {
      waitForExpiry(waiting, (AwaitsExpiry) result);
    }
  }

  private void waitForLock(Waiting waiting, Busy lock) {
    waiting.lock = lock;
    boolean waits = waiting.waitsForLocks && !hasPassed(PATIENCE_FOR_A_LOCK, waiting.patientSince);
    Waiting givenUp = waits ? blocked.add(lock, waiting) : waiting;
    if (givenUp != null) {
      refuseAsBusy(givenUp);
    }
    scheduleRetry();
  }

  private void waitForExpiry(Waiting waiting, AwaitsExpiry expiry) {
    if (hasPassed(PATIENCE_FOR_EXPIRY, waiting.arrivedAt)) {
      waiting.refuse(
          Problem.ACCOUNT_BUSY
              .because(
                  "The due holds of account %s are still being released. Nothing was changed."
                      .formatted(expiry.account()))
              .on(expiry.account()));
    } else {
      waiting.lock = null;
      waiting.patientSince = time.nanos();
      groups.offer(waiting);
    }
  }

  private void scheduleRetry() {
    if (!blocked.isEmpty() && retryIsDue.compareAndSet(false, true)) {
      afterAPause.execute(this::retry);
    }
  }

  private void retry() {
    retryIsDue.set(false);
    blocked
        .takeIf(waiting -> hasPassed(PATIENCE_FOR_A_LOCK, waiting.patientSince))
        .forEach(WriteQueue::refuseAsBusy);
    blocked.takeFirsts().forEach(groups::offer);
    scheduleRetry();
  }

  private static Receipt receipt(Result result) {
    return ((Accepted) result).receipt();
  }

  private boolean hasPassed(Duration patience, long since) {
    return time.nanos() - since > patience.toNanos();
  }

  private static void refuseAsBusy(Waiting waiting) {
    AccountId account = Objects.requireNonNull(waiting.lock).account();
    Refusal refusal =
        Problem.ACCOUNT_BUSY.because(
            "Another transaction holds %s. Nothing was changed."
                .formatted(
                    account == null ? "a lock that this request needs" : "account " + account));
    waiting.refuse(account == null ? refusal : refusal.on(account));
  }

  private static Refusal overloaded() {
    return Problem.OVERLOADED.because(
        "Too many writes are waiting for the database. Nothing was changed.");
  }
}
