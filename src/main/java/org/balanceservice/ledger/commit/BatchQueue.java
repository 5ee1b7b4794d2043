package org.balanceservice.ledger.commit;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.ledger.commit.AccountSink.Decided;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Sequence;
import org.jspecify.annotations.Nullable;

/**
 * Lets batches into the {@link WriteQueue} a slice at a time, and in turns. Only about two slices
 * are unsettled at once. So the log grows no faster than every instance follows it.
 */
public final class BatchQueue {
  /** In legs, about two seconds of work. A batch that finds more waiting is refused. */
  static final int MAX_WAITING = 50_000;

  /** In legs. An atomic batch holds its locks, and the writer, for as long as they take. */
  private static final int MAX_ATOMIC = 10_000;

  /** The {@link WriteQueue}. */
  interface Writes {
    CompletableFuture<Result> enqueue(Sequence slice, boolean waitsForLocks);
  }

  private record Turn(Batch batch, Sequence slice, int size) {}

  private final Writes writes;
  private final int sliceSize;
  private final Time time;
  private final Queue<Batch> turns = new ArrayDeque<>();
  private final AtomicInteger unanswered = new AtomicInteger();
  private int unsettled;

  BatchQueue(Writes writes, int sliceSize, Time time) {
    this.writes = writes;
    this.sliceSize = sliceSize;
    this.time = time;
  }

  /**
   * Never blocks. Each command is accepted, refused or failed. If none was decided, as when an
   * atomic batch is refused, the answer is a failure. It comes on a thread that must not block.
   */
  public CompletableFuture<List<Result>> submit(Sequence commands) {
    int size = commands.size();
    if (commands.atomic() && size > MAX_ATOMIC) {
      throw Problem.TOO_LARGE.because(
          "An atomic batch may have 10,000 legs, where any operation but a transfer counts as one,"
              + " a reversal as its original's legs, and four keys of metadata as one more.");
    } else if (unanswered.getAndAdd(size) >= MAX_WAITING) {
      unanswered.addAndGet(-size);
      throw Problem.OVERLOADED.because(
          "Too many batches are waiting for the database. Nothing was changed.");
    }
    Batch batch = new Batch(commands, time.nanos());
    goOn(batch, 0);
    return batch.answer.whenComplete((results, failure) -> unanswered.addAndGet(-size));
  }

  private void goOn(Batch batch, int settled) {
    boolean ended = batch.ends(time.nanos());
    synchronized (this) {
      unsettled -= settled;
      if (!ended) {
        turns.add(batch);
      }
    }
    for (Turn turn = nextTurn(); turn != null; turn = nextTurn()) {
      send(turn);
    }
  }

  private synchronized @Nullable Turn nextTurn() {
    if (turns.isEmpty() || unsettled > sliceSize) {
      return null;
    }
    Batch batch = turns.remove();
    Sequence slice = batch.nextSlice(sliceSize);
    Turn turn = new Turn(batch, slice, slice.size());
    unsettled += turn.size;
    return turn;
  }

  /**
   * A large slice does not wait for a lock, which would keep the other batches from their turns.
   */
  private void send(Turn turn) {
    var unused =
        writes
            .enqueue(turn.slice, Batch.isIndivisible(turn.slice))
            .whenComplete(
                (result, failure) -> {
                  if (failure == null) {
                    turn.batch.decided(turn.slice, ((Decided) result).results());
                  } else {
                    turn.batch.failed(
                        turn.slice, Objects.requireNonNullElse(failure.getCause(), failure));
                  }
                  goOn(turn.batch, turn.size);
                });
  }
}
