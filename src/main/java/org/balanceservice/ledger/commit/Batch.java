package org.balanceservice.ledger.commit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.ledger.commit.AccountSink.Failed;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Sequence;

/** How far a batch has come, and the slice that it sends next. One thread at a time has it. */
final class Batch {
  /** However slow the database is, the caller hears by about then what has been done. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final Failed NOT_TRIED =
      new Failed(
          Problem.OVERLOADED.because(
              "This operation was not tried, since one before it could not be completed."));

  final CompletableFuture<List<Result>> answer = new CompletableFuture<>();
  private final Sequence whole;
  private final long arrivedAt;
  private final List<Result> results = new ArrayList<>();

  /** The most commands in the next slice. It starts again at one when a command holds others up. */
  private int window;

  Batch(Sequence whole, long now) {
    this.whole = whole;
    arrivedAt = now;
    window = whole.commands().size();
  }

  /**
   * An atomic batch goes whole. Any other slice ends with the command that takes it to the size.
   */
  Sequence nextSlice(int size) {
    if (whole.atomic()) {
      return whole;
    }
    List<Command> left = whole.commands().subList(results.size(), whole.commands().size());
    int count = 0;
    for (int legs = 0; legs < size && count < Math.min(window, left.size()); count++) {
      legs += left.get(count).size();
    }
    return new Sequence(left.subList(0, count), false);
  }

  /** Whether the slice's fate is that of each of its commands. */
  static boolean isIndivisible(Sequence slice) {
    return slice.atomic() || slice.commands().size() == 1;
  }

  void decided(Sequence slice, List<Result> first) {
    results.addAll(first);
    window =
        first.size() < slice.commands().size() ? 1 : Math.min(4 * window, whole.commands().size());
  }

  /** What may be one command's fault is tried again in smaller slices. A 503 ends the batch. */
  void failed(Sequence slice, Throwable failure) {
    if (!(failure instanceof Refusal refusal) || slice.atomic()) {
      answer.completeExceptionally(failure);
    } else if (!isIndivisible(slice)
        && (refusal.status() != 503 || refusal.problem() == Problem.ACCOUNT_BUSY)) {
      window = 1;
    } else if (refusal.status() != 503) {
      results.add(new Refused(refusal));
    } else {
      stop(refusal, slice.commands().size());
    }
  }

  /** Gives the answer if it is due, and says whether the batch has ended. */
  boolean ends(long now) {
    if (results.size() == whole.commands().size()) {
      answer.complete(results);
    } else if (!answer.isDone() && now - arrivedAt > PATIENCE.toNanos()) {
      stop(Problem.OVERLOADED.because("The batch ran out of time before this operation."), 1);
    }
    return answer.isDone();
  }

  /** The later commands are not tried, so that sending them again keeps their order. */
  private void stop(Refusal refusal, int commands) {
    if (results.isEmpty()) {
      answer.completeExceptionally(refusal);
    } else {
      results.addAll(Collections.nCopies(commands, new Failed(refusal)));
      results.addAll(Collections.nCopies(whole.commands().size() - results.size(), NOT_TRIED));
      answer.complete(results);
    }
  }
}
