package org.balanceservice.ledger.commit;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.balanceservice.cache.freshness.WrongTimeline;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.db.SqlFailure;
import org.balanceservice.ledger.commit.AccountSink.Commit;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.commit.GroupFailure.Reason;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Work;

/** Runs a group of commands in one transaction, and says what is known if that fails. */
record GroupTransaction(Database database, PostingStore store)
    implements AccountWriter.Transactions {

  @Override
  public Commit run(
      long timeline, List<? extends Work> group, Locking locking, Set<AccountId> knownHeld) {
    List<Command> commands = group.stream().flatMap(work -> work.commands().stream()).toList();
    AtomicBoolean committing = new AtomicBoolean();
    try {
      return database.transaction(
          Pool.WRITES,
          timeline,
          transaction -> {
            WorkingBooks books = store.openForAGroup(transaction, commands, locking, knownHeld);
            List<Result> results = group.stream().map(work -> Results.of(work, books)).toList();
            var statements = store.store(transaction, books);
            committing.set(true);
            transaction.endWith(statements);
            return new Commit(results, List.copyOf(books.after.values()), books.applied());
          });
    } catch (RuntimeException e) {
      throw new GroupFailure(reason(e, committing.get()), e);
    }
  }

  /** Once the commit is on its way, only the server's own refusal proves a rollback. */
  private static Reason reason(RuntimeException failure, boolean committing) {
    SqlFailure kind = SqlFailure.of(failure);
    if (kind == null && !committing) {
      // Anything else is a defect, which one command may have set off.
      boolean outage = failure instanceof WrongTimeline || failure instanceof Refusal;
      return outage ? Reason.OUTAGE : Reason.REFUSED;
    }
    return switch (Objects.requireNonNullElse(kind, SqlFailure.OUTAGE)) {
      case LOCKED -> Reason.LOCKED;
      case DUPLICATE -> Reason.DUPLICATE;
      case REFUSED, UNUSABLE -> Reason.REFUSED;
      case OUTAGE -> committing ? Reason.UNKNOWN_OUTCOME : Reason.OUTAGE;
    };
  }
}
