package org.balanceservice.ledger.bulk;

import java.io.BufferedWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.io.function.Uncheck;
import org.balanceservice.db.StoredFunds;
import org.balanceservice.ledger.history.AllAccounts;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Prints one snapshot of all accounts. */
@Component
class ExportCsv {
  private static final QuietLog log = new QuietLog(LoggerFactory.getLogger(ExportCsv.class));
  private static final int FETCH_SIZE = 5_000;

  private static final String ACCOUNTS =
      "select id, balance, currency, held, credit_limit, frozen, decimals from {accounts} left join currency on code = currency order by id";

  private final JdbcClient sql;

  ExportCsv(JdbcClient sql) {
    this.sql = sql;
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  OutputStream writeTo(OutputStream file, AllAccounts accounts) {
    boolean terms =
        accounts
            .query(
                sql, "select exists (select 1 from {accounts} where credit_limit <> 0 or frozen)")
            .query(Boolean.class)
            .single();
    int columns = EnumSet.range(Column.ID, terms ? Column.FROZEN : Column.CURRENCY).size();
    Writer csv = new BufferedWriter(new OutputStreamWriter(file, StandardCharsets.UTF_8));
    print(csv, Stream.of(Column.values()).map(column -> column.title).toList(), columns);
    RowCallbackHandler each =
        row -> print(csv, cells(row.getString("id"), new StoredFunds(row)), columns);
    accounts.query(sql, ACCOUNTS).withFetchSize(FETCH_SIZE).query(each);
    Uncheck.run(csv::flush);
    return file;
  }

  /**
   * A row that was written with the triggers off is given as it is stored, with its text marked as
   * such. So it is not lost, and an import of the file names its line.
   */
  private static List<String> cells(String id, StoredFunds stored) {
    String frozen = Boolean.toString(stored.frozen);
    try {
      AccountId sound = new AccountId(id);
      Funds funds = stored.toAccount(sound, 0).requireFunds();
      return List.of(
          Ids.write(sound),
          funds.balance().toPlainString(),
          funds.currency().code(),
          funds.creditLimit().toPlainString(),
          frozen);
    } catch (Refusal damaged) {
      log.warn("An export has a row that needs repair: " + damaged.detail().replaceAll("\\R", " "));
      return List.of(
          CSVFormat.RFC4180.format("'" + id),
          stored.balance.toPlainString(),
          CSVFormat.RFC4180.format("'" + stored.currency),
          stored.creditLimit.toPlainString(),
          frozen);
    }
  }

  /** No cell of a sound row needs quotes, and a CSV printer would double the time. */
  private static void print(Writer csv, List<String> cells, int columns) {
    Uncheck.run(() -> csv.write(String.join(",", cells.subList(0, columns)) + "\r\n"));
  }
}
