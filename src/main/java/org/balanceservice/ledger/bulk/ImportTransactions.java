package org.balanceservice.ledger.bulk;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SqlFailure;
import org.balanceservice.db.Transaction;
import org.balanceservice.ledger.bulk.MissingAccounts.Opening;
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
 * holds at the commit. An import that skips existing accounts applies only the other rows.
 */
@Component
record ImportTransactions(
    Database database, PostingStore store, Freshness freshness, ImportProgress progress) {
  private static final int BATCH = 2_000;

  /** Decides the rows against one snapshot, and notes all their faults. */
  void check(long timeline, SortedRows rows, ImportPass pass) {
    readInOneSnapshot(
        timeline,
        rows.read(),
        pass,
        (batch, books) -> {
          batch.forEach(row -> pass.decide(row, books));
          progress.report("checking", pass.rows(), pass.file.rows());
        });
  }

  /** Takes the differences anew, so that one snapshot covers accounts that the check missed. */
  void compareSkipped(long timeline, SortedRows rows, ImportPass pass) {
    Differences differences = new Differences();
    readInOneSnapshot(
        timeline,
        ofKind(rows, pass, false, (index, row) -> row),
        pass,
        (batch, books) -> batch.forEach(row -> differences.compare(row, books)));
    pass.replaceDifferences(differences);
  }

  /**
   * Commits all rows, or none and notes the fault of a row whose account changed since the check.
   * After any failure but {@link ImportUnconfirmed}, nothing has changed.
   */
  ImportPass apply(long timeline, SortedRows rows, ImportPass checked) {
    AtomicBoolean committing = new AtomicBoolean();
    try {
      return database.transaction(
          Pool.BULK,
          timeline,
          transaction -> {
            planByIndex(transaction.trip());
            ImportPass pass =
                checked.options.skips()
                    ? openMissing(transaction, rows, checked)
                    : applyAll(transaction, rows, checked);
            committing.set(true);
            return pass;
          });
    } catch (ImportRejected rolledBack) {
      return checked;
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

  private ImportPass applyAll(Transaction transaction, SortedRows rows, ImportPass checked) {
    ImportPass pass = new ImportPass(checked.options, checked.file, checked.faults);
    // New accounts go first, as no writer waits for those.
    for (boolean created : checked.kinds()) {
      Iterator<Row> some = ofKind(rows, checked, created, (index, row) -> row);
      for (var batches = Iterators.partition(some, BATCH); batches.hasNext(); ) {
        progress.report("applying", pass.rows(), pass.file.rows());
        List<Row> batch = batches.next();
        WorkingBooks books = read(transaction, batch, pass, Locking.WAIT);
        batch.forEach(row -> pass.decide(row, books));
        pass.faults.rejectIfAny();
        store.store(transaction, books).run();
      }
    }
    return pass;
  }

  private ImportPass openMissing(Transaction transaction, SortedRows rows, ImportPass checked) {
    Iterator<Opening> missing =
        ofKind(
            rows,
            checked,
            true,
            (index, row) -> new Opening(index, row.command(checked.options.memo())));
    for (var chunks = Iterators.partition(missing, BATCH); chunks.hasNext(); ) {
      List<Opening> chunk = chunks.next();
      progress.report("applying", chunk.get(0).index(), checked.file.rows());
      freshness.checkRunning();
      new MissingAccounts(store, transaction, checked).open(chunk);
    }
    return checked;
  }

  private void readInOneSnapshot(
      long timeline,
      Iterator<Row> rows,
      ImportPass pass,
      BiConsumer<List<Row>, WorkingBooks> reader) {
    database.inOneSnapshot(
        Pool.BULK,
        timeline,
        transaction -> {
          planByIndex(transaction.trip());
          Iterators.partition(rows, BATCH)
              .forEachRemaining(
                  batch -> reader.accept(batch, read(transaction, batch, pass, Locking.NONE)));
          return pass;
        });
  }

  private WorkingBooks read(
      Transaction transaction, List<Row> batch, ImportPass pass, Locking locking) {
    freshness.checkRunning();
    List<Command.Import> commands =
        batch.stream().map(row -> row.command(pass.options.memo())).toList();
    WorkingBooks books = store.open(transaction, commands, locking);
    if (!commands.stream().allMatch(books::hasAllOf)) {
      throw busy();
    }
    return books;
  }

  /**
   * The rows that create their accounts, or the others, each mapped with its index in the check.
   */
  private static <T> Iterator<T> ofKind(
      SortedRows rows, ImportPass checked, boolean created, BiFunction<Integer, Row, T> mapper) {
    AtomicInteger index = new AtomicInteger(-1);
    return Iterators.transform(
        Iterators.filter(rows.read(), row -> checked.created(index.incrementAndGet()) == created),
        row -> mapper.apply(index.get(), row));
  }

  /** Rows are looked up by key, many times over, while the tables grow. */
  private static void planByIndex(RoundTrip trip) {
    trip.dialect().planByIndex(trip);
    trip.run();
  }

  static Refusal busy() {
    return Problem.ACCOUNT_BUSY.because(
        "Another writer created or held an account of this file during the import. Nothing was changed: send it again.");
  }
}
