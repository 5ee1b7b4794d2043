package org.balanceservice.store;

import java.util.function.Consumer;
import java.util.function.Function;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.support.SQLErrorCodeSQLExceptionTranslator;
import org.springframework.stereotype.Component;

/** The transactions of import and export. Both return once all that they saw is on disk. */
@Component
public final class BulkAccounts {
  private static final int FETCH_SIZE = 5_000;

  private final Database database;
  private final JdbcTemplate jdbc;

  BulkAccounts(Database database) {
    this.database = database;
    this.jdbc = new JdbcTemplate(database.source(Pool.BULK));
    jdbc.setFetchSize(FETCH_SIZE);
    // Only the vendors' own codes tell a lock timeout from an outage.
    jdbc.setExceptionTranslator(new SQLErrorCodeSQLExceptionTranslator(database.engine().label()));
  }

  /** Every account of one snapshot, by id. The snapshot is held for as long as the sink takes. */
  public void forEach(Consumer<Balance> sink) {
    RowCallbackHandler each = row -> sink.accept(Sql.balance(new AccountId(row.getString(1)), row));
    // PostgreSQL's driver fetches in pieces only inside a transaction.
    database.change(
        Pool.BULK,
        transaction -> {
          jdbc.query("select id, version, balance, currency from account order by id", each);
          return true;
        });
  }

  /** Runs an import, and commits what it applied. An instance may run one at a time. */
  public <T> T stage(Function<ImportTable, T> work) {
    ImportTable table = new ImportTable(jdbc, database.engine());
    try {
      return database.change(
          Pool.BULK,
          transaction -> {
            table.create();
            return work.apply(table);
          });
    } catch (DuplicateKeyException | ConcurrencyFailureException e) {
      throw ImportTable.conflict();
    } finally {
      if (database.engine() == Engine.H2) {
        database.renew(Pool.BULK);
      }
    }
  }
}
