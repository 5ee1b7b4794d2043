package org.balanceservice.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Funds;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.cache.freshness.Epoch;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.db.Transaction;
import org.balanceservice.support.QuietLog;
import org.balanceservice.support.Spool;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** Writes one snapshot of all accounts to a file, and lets a client have it once it is settled. */
@Component
final class Exporter {
  private static final QuietLog log = new QuietLog(LoggerFactory.getLogger(Exporter.class));

  /** A client can have the last byte, and ask again, before its previous turn has ended. */
  private static final Duration TURN_WAIT = Duration.ofSeconds(1);

  private final Database database;
  private final Freshness freshness;
  private final Semaphore turn = new Semaphore(1);

  Exporter(Database database, Freshness freshness) {
    this.database = database;
    this.freshness = freshness;
  }

  void export(HttpServletResponse response) throws IOException {
    Epoch epoch = freshness.lastLease().epoch();
    if (!Uninterruptibles.tryAcquireUninterruptibly(turn, TURN_WAIT)) {
      throw Problem.OVERLOADED.because("This instance is running another export.");
    }
    try (Spool spool = Spool.of(file -> write(file, epoch.timeline()))) {
      database.dialect().awaitDurable();
      epoch.settlement().settle().join();
      spool.sendTo(response, "balances.csv");
    } finally {
      turn.release();
    }
  }

  private void write(OutputStream file, long timeline) throws IOException {
    try (CSVPrinter csv =
        CSVFormat.RFC4180.print(new BufferedWriter(new OutputStreamWriter(file, UTF_8)))) {
      database.inOneSnapshot(Pool.BULK, timeline, snapshot -> printAccounts(snapshot, csv));
    }
  }

  private static CSVPrinter printAccounts(Transaction snapshot, CSVPrinter csv) {
    boolean terms =
        snapshot
            .sql()
            .sql("select exists (select 1 from account where credit_limit <> 0 or frozen)")
            .query(Boolean.class)
            .single();
    int columns = EnumSet.range(Column.ID, terms ? Column.FROZEN : Column.CURRENCY).size();
    print(csv, Stream.of(Column.values()).map(column -> column.title).toList(), columns);
    RowCallbackHandler each = row -> print(csv, cells(row), columns);
    // PostgreSQL would otherwise scan the small table of currencies once for each account.
    snapshot.planByIndex();
    snapshot
        .sql()
        .sql("select a.id, " + AccountRows.state("a") + " from account a order by a.id")
        .query(each);
    return csv;
  }

  /**
   * A row that was written with the triggers off is given as it is stored, with its text marked as
   * such. So it is not lost, and an import of the file names its line.
   */
  private static List<String> cells(ResultSet row) throws SQLException {
    String id = row.getString("id");
    String frozen = Boolean.toString(row.getBoolean("frozen"));
    try {
      AccountId sound = new AccountId(id);
      Funds funds = AccountRows.of(sound, row).requireFunds();
      return List.of(
          Ids.write(sound),
          funds.balance().toPlainString(),
          funds.currency().code(),
          funds.creditLimit().toPlainString(),
          frozen);
    } catch (Refusal damaged) {
      log.warn("An export has a row that needs repair: " + damaged.detail().replaceAll("\\R", " "));
      return List.of(
          "'" + id,
          row.getBigDecimal("balance").toPlainString(),
          "'" + row.getString("currency"),
          row.getBigDecimal("credit_limit").toPlainString(),
          frozen);
    }
  }

  private static void print(CSVPrinter csv, List<String> cells, int columns) {
    try {
      csv.printRecord(cells.subList(0, columns));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
