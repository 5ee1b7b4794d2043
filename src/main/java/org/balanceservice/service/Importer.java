package org.balanceservice.service;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Currency;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.balanceservice.account.Problem;
import org.balanceservice.csv.CsvReader;
import org.balanceservice.csv.Fault;
import org.balanceservice.csv.Faults;
import org.balanceservice.freshness.Acknowledger;
import org.balanceservice.service.ImportProgress.Stage;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.store.BulkAccounts;
import org.balanceservice.store.ImportTable;
import org.springframework.stereotype.Component;

/** Takes a file through its phases: receiving, checking, applying and acknowledging. */
@Component
public final class Importer {
  /** Whether to only report, and whether existing balances may change. */
  public record Options(boolean dryRun, boolean overwrite) {}

  /** A file on its way in. Its length is -1 if the client did not say. */
  public record Upload(InputStream bytes, long length, Charset charset) {}

  /** With any fault, nothing was changed and the report means nothing. */
  public record Outcome(ImportReport report, List<Fault> faults) {}

  /** Enough for the most rows with the longest ids and amounts. */
  public static final long MAX_BYTES = 512L << 20;

  private static final long MAX_ROWS = 5_000_000;

  private final BulkAccounts accounts;
  private final Acknowledger acknowledger;
  private final ImportProgress progress;
  private final Currency defaultCurrency;
  private final Semaphore turn = new Semaphore(1);

  Importer(
      BulkAccounts accounts,
      Acknowledger acknowledger,
      ImportProgress progress,
      BalanceSettings settings) {
    this.accounts = accounts;
    this.acknowledger = acknowledger;
    this.progress = progress;
    this.defaultCurrency = settings.currency();
  }

  /**
   * Blocks until the commit. The outcome comes once no instance can answer from before it, even if
   * nothing changed: the file may repeat an import that committed but was never acknowledged.
   */
  public CompletableFuture<Outcome> run(Upload upload, Options options) {
    checkSize(upload.length);
    if (!turn.tryAcquire()) {
      throw Problem.OVERLOADED.because("This instance is running another import.");
    }
    try {
      Outcome outcome = commit(upload, options);
      progress.report(new Stage("acknowledging", outcome.report.rows(), outcome.report.rows()));
      return acknowledger
          .waitOut()
          .whenComplete((waited, failure) -> endTurn())
          .thenApply(waited -> outcome);
    } catch (RuntimeException | Error e) {
      endTurn();
      throw e;
    }
  }

  private Outcome commit(Upload upload, Options options) {
    try (Spool spool = new Spool()) {
      progress.report(new Stage("receiving", 0, 0));
      receive(upload.bytes, spool.output());
      long rows = new CsvReader(spool.input(), upload.charset, new Faults()).skip(MAX_ROWS + 1);
      if (rows > MAX_ROWS) {
        throw Problem.TOO_LARGE.because("An import may have 5 million rows. Split the file.");
      }
      progress.report(new Stage("checking", 0, rows));
      Faults faults = new Faults();
      CsvReader file = new CsvReader(spool.input(), upload.charset, faults);
      return accounts.stage(table -> checkAndApply(file, rows, faults, table, options));
    } catch (IOException | UncheckedIOException e) {
      throw Spool.failed(e);
    }
  }

  private Outcome checkAndApply(
      CsvReader file, long rows, Faults faults, ImportTable table, Options options) {
    ImportReport report =
        new ImportCheck(options, defaultCurrency, faults)
            .run(file, table, done -> progress.report(new Stage("checking", done, rows)));
    if (faults.isEmpty() && !options.dryRun) {
      progress.report(new Stage("applying", rows, rows));
      table.apply(report.created(), report.updated());
    }
    return new Outcome(report, faults.list());
  }

  private void endTurn() {
    progress.report(null);
    turn.release();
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
