package org.balanceservice.ledger.bulk;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SqlFailure;
import org.balanceservice.db.Transaction;
import org.balanceservice.ledger.commit.Locking;
import org.balanceservice.ledger.commit.PostingStore;
import org.balanceservice.ledger.commit.WorkingBooks;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.springframework.stereotype.Component;

/**
 * An import's work on the database. Checking locks nothing, so a file with faults disturbs nobody.
 * Applying decides every row again under its lock, an unchanged one too, so that the whole file
 * holds at the commit.
 */
@Component
record ImportTransactions(
    Database database, PostingStore store, Freshness freshness, ImportProgress progress) {
  private static final int BATCH = 2_000;

  /** Decides the rows against one snapshot, and notes all their faults. */
  void check(long timeline, SortedRows rows, ImportPass pass) {
    database.inOneSnapshot(
        Pool.BULK,
        timeline,
        transaction -> {
          planByIndex(transaction.trip());
          for (var batches = Iterators.partition(rows.read(), BATCH); batches.hasNext(); ) {
            progress.report("checking", pass.rows(), pass.file.rows());
            decide(transaction, batches.next(), pass, Locking.NONE);
          }
          return pass;
        });
  }

  /**
   * Commits all rows, or none and notes the fault of a row whose account changed since the check.
   * After any failure but {@link ImportUnconfirmed}, nothing has changed.
   */
  ImportPass apply(long timeline, SortedRows rows, ImportPass checked) {
    ImportPass pass = new ImportPass(checked.options, checked.file, checked.faults);
    AtomicBoolean committing = new AtomicBoolean();
    try {
      return database.transaction(
          Pool.BULK,
          timeline,
          transaction -> {
            planByIndex(transaction.trip());
            // New accounts go first, as no writer waits for those.
            for (boolean created : checked.kinds()) {
              AtomicInteger index = new AtomicInteger();
              Iterator<Row> some =
                  Iterators.filter(
                      rows.read(), row -> checked.created(index.getAndIncrement()) == created);
              for (var batches = Iterators.partition(some, BATCH); batches.hasNext(); ) {
                progress.report("applying", pass.rows(), pass.file.rows());
                WorkingBooks books = decide(transaction, batches.next(), pass, Locking.WAIT);
                pass.faults.rejectIfAny();
                store.store(transaction, books).run();
              }
            }
            committing.set(true);
            return pass;
          });
    } catch (ImportRejected rolledBack) {
      return pass;
    } catch (RuntimeException e) {
      SqlFailure kind = SqlFailure.of(e);
      if (kind == SqlFailure.LOCKED || SqlFailure.isLostRace(e)) {
        throw busy();
      } else if (committing.get() && (kind == null || kind == SqlFailure.OUTAGE)) {
        throw new ImportUnconfirmed(e);
      }
      throw e;
    }
  }

  private WorkingBooks decide(
      Transaction transaction, List<Row> batch, ImportPass pass, Locking locking) {
    freshness.checkRunning();
    List<Command.Import> commands =
        batch.stream().map(row -> row.command(pass.options.memo())).toList();
    WorkingBooks books = store.open(transaction, commands, locking);
    if (!commands.stream().allMatch(books::hasAllOf)) {
      throw busy();
    }
    batch.forEach(row -> pass.decide(row, books));
    return books;
  }

  /** Rows are looked up by key, many times over, while the tables grow. */
  private static void planByIndex(RoundTrip trip) {
    trip.dialect().planByIndex(trip);
    trip.run();
  }

  private static Refusal busy() {
    return Problem.ACCOUNT_BUSY.because(
        "Another writer created or held an account of this file during the import. Nothing was changed: send it again.");
  }
}
