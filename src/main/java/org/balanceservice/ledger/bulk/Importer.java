package org.balanceservice.ledger.bulk;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.balanceservice.cache.freshness.Epoch;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.db.Database;
import org.balanceservice.ledger.currencies.CurrencyRepository;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.Spool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Takes a file through its phases: receiving, checking, applying and acknowledging. */
@Component
final class Importer {
  private static final Logger log = LoggerFactory.getLogger(Importer.class);

  /** Enough for the most rows at a hundred bytes each. */
  static final long MAX_BYTES = 512L << 20;

  private final Database database;
  private final CurrencyRepository currencies;
  private final ImportTransactions transactions;
  private final Freshness freshness;
  private final ImportProgress progress;
  private final Semaphore turn = new Semaphore(1);

  Importer(
      Database database,
      CurrencyRepository currencies,
      ImportTransactions transactions,
      Freshness freshness,
      ImportProgress progress) {
    this.database = database;
    this.currencies = currencies;
    this.transactions = transactions;
    this.freshness = freshness;
    this.progress = progress;
  }

  /**
   * Gives the report, or throws {@link ImportRejected} or a {@link Refusal}. It blocks, which costs
   * one thread, as an instance runs one import at a time.
   *
   * @param length -1 if the client did not say
   */
  ImportReport run(InputStream upload, long length, Layout layout, ImportOptions options) {
    checkSize(length);
    if (!turn.tryAcquire()) {
      throw Problem.OVERLOADED.because("This instance is running another import.");
    }
    String outcome = "failed";
    try {
      ImportReport report = importFile(upload, layout, options);
      outcome = options.dryRun() ? "checked" : "imported";
      return report;
    } catch (ImportUnconfirmed e) {
      log.warn("An import may or may not have committed", e.getCause());
      throw Problem.DATABASE_UNAVAILABLE.because(
          "The database did not confirm this import, so it may have committed. A dry run of the same file tells: its rows are then unchanged or skipped.");
    } catch (RuntimeException e) {
      outcome = "rejected";
      throw e;
    } finally {
      progress.end(outcome);
      turn.release();
    }
  }

  private ImportReport importFile(InputStream upload, Layout layout, ImportOptions options) {
    progress.report("receiving", 0, 0);
    try (Spool spool = Spool.of(file -> receive(upload, file));
        SortedRows rows = new SortedRows()) {
      progress.report("checking", 0, 0);
      Faults faults = new Faults();
      ImportFile file = ImportFile.read(spool, layout, currencies(layout), faults, rows::add);
      ImportPass check = new ImportPass(options, file, faults);

      Epoch epoch = freshness.lastLease().epoch();
      progress.report("checking", 0, file.rows());
      transactions.check(epoch.timeline(), rows, check);
      boolean applies = faults.isEmpty() && !options.dryRun();
      ImportPass last = applies ? transactions.apply(epoch.timeline(), rows, check) : check;
      boolean committed = applies && faults.isEmpty();

      // Also when nothing changed: faults and counts tell of what other writers have committed.
      progress.report("acknowledging", file.rows(), file.rows());
      try {
        if (last.raced()) {
          transactions.compareSkipped(epoch.timeline(), rows, last);
        }
        database.dialect().awaitDurable();
        epoch.settlement().settle().join();
      } catch (RuntimeException e) {
        throw committed ? new ImportUnconfirmed(e) : e;
      }
      faults.rejectIfAny();
      return last.report();
    } catch (IOException | UncheckedIOException e) {
      throw Spool.failed(e);
    }
  }

  private Set<String> currencies(Layout layout) {
    Set<String> codes = currencies.findCodes();
    if (layout.currency() != null && !codes.contains(layout.currency())) {
      throw Currency.unknown(layout.currency());
    }
    return codes;
  }

  private static void receive(InputStream client, OutputStream spool) throws IOException {
    byte[] buffer = new byte[64 * 1024];
    long size = 0;
    for (int read = read(client, buffer); read >= 0; read = read(client, buffer)) {
      size += read;
      checkSize(size);
      spool.write(buffer, 0, read);
    }
  }

  /** Keeps the client's failures apart from the disk's. */
  private static int read(InputStream client, byte[] buffer) {
    try {
      return client.read(buffer);
    } catch (IOException e) {
      throw Problem.INVALID_BODY.because("The upload broke off. Nothing was imported.");
    }
  }

  private static void checkSize(long bytes) {
    if (bytes > MAX_BYTES) {
      throw Problem.TOO_LARGE.because("An import may be 512 MiB. Split the file.");
    }
  }
}
