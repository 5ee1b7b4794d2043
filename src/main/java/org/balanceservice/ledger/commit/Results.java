package org.balanceservice.ledger.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.commit.AccountSink.AwaitsExpiry;
import org.balanceservice.ledger.commit.AccountSink.Busy;
import org.balanceservice.ledger.commit.AccountSink.Decided;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Sequence;
import org.balanceservice.ledger.rules.Work;

/** Applies one item of work to the books, and says what became of it. */
final class Results {
  private Results() {}

  static Result of(Work work, WorkingBooks books) {
    if (work instanceof Sequence sequence) {
      return sequence.atomic() ? allOrNone(sequence, books) : inOrder(sequence, books);
    }
    return ofCommand((Command) work, books);
  }

  private static Result ofCommand(Command command, WorkingBooks books) {
    try {
      AccountId held = books.heldElsewhere(command);
      return held == null ? new Accepted(books.apply(command)) : new Busy(held);
    } catch (Refusal refusal) {
      return books.awaitsExpiry(refusal)
          ? new AwaitsExpiry(Objects.requireNonNull(refusal.account()))
          : new Refused(refusal);
    }
  }

  /** Stops at a command that has to wait, so that no later one overtakes it. */
  private static Result inOrder(Sequence sequence, WorkingBooks books) {
    List<Result> results = new ArrayList<>();
    for (Command command : sequence.commands()) {
      Result result = ofCommand(command, books);
      if (result instanceof Busy || result instanceof AwaitsExpiry) {
        return results.isEmpty() ? result : new Decided(results);
      }
      results.add(result);
    }
    return new Decided(results);
  }

  private static Result allOrNone(Sequence sequence, WorkingBooks books) {
    List<Result> results = new ArrayList<>();
    books.undo.begin();
    for (Command command : sequence.commands()) {
      Result result = ofCommand(command, books);
      if (!(result instanceof Accepted)) {
        books.undo.rollBack();
        return result instanceof Refused refused
            ? new Refused(refused.refusal().atOperation(results.size()))
            : result;
      }
      results.add(result);
    }
    books.undo.keep();
    return new Decided(results);
  }
}
