package org.balanceservice.store;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Money;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCountCallbackHandler;

/**
 * The rows of an import, in a temporary table so that their number costs no memory. No account is
 * locked or changed before {@link #apply}.
 */
public final class ImportTable {
  /** What a row does to its account. */
  public enum Effect {
    CREATE,
    UPDATE,
    NONE
  }

  /** A line of the file, and the state that it leads to. */
  public record Staged(long line, Effect effect, Balance after) {}

  /** A line that names the same account as an earlier one. */
  public record Repeat(long line, String id, long firstLine) {}

  /** Past this size a reset is cheaper for every instance than applying the changes one by one. */
  private static final int MAX_LOGGED = 10_000;

  private static final String COLUMNS =
      "line bigint, effect varchar(6), balance numeric%s, currency varchar(3), version bigint";
  private static final String HISTORY =
      "insert into account_history (account_id, version, kind, amount, balance, currency, changed_at) ";
  private static final String UPDATES =
      " from import_row r join account a on a.id = r.id where r.effect = 'UPDATE' and a.currency = r.currency";

  private final JdbcTemplate jdbc;
  private final boolean h2;

  ImportTable(JdbcTemplate jdbc, Engine engine) {
    this.jdbc = jdbc;
    this.h2 = engine == Engine.H2;
  }

  /**
   * The table is the connection's own. On H2, indexing a shared one would lock the catalogue, which
   * the heartbeat needs for its tickets. There it lasts until the connection is closed.
   */
  void create() {
    if (h2) {
      jdbc.execute(
          "create cached local temporary table import_row (id varchar(64), "
              + COLUMNS.formatted("(22, 4)")
              + ")");
    } else {
      jdbc.execute("set local enable_seqscan = off; set local jit = off");
      jdbc.execute(
          "create temporary table import_row (id varchar(64) collate \"C\", "
              + COLUMNS.formatted("")
              + ") on commit drop");
    }
  }

  /** The state of each id, also of those that don't exist. */
  public Map<AccountId, Balance> current(List<AccountId> ids) {
    Map<AccountId, Balance> states = new HashMap<>();
    jdbc.query(
            "select id, version, balance, currency from account where id = any(?)",
            (row, n) -> Sql.balance(new AccountId(row.getString(1)), row),
            Sql.ids(ids))
        .forEach(state -> states.put(state.id(), state));
    states.putAll(
        Tombstones.absent(jdbc, ids.stream().filter(id -> !states.containsKey(id)).toList()));
    return states;
  }

  public void add(List<Staged> rows) {
    jdbc.batchUpdate(
        "insert into import_row (id, line, effect, balance, currency, version) values (?, ?, ?, ?, ?, ?)",
        rows,
        rows.size(),
        (insert, row) -> {
          Money money = Objects.requireNonNull(row.after.money());
          insert.setString(1, row.after.id().value());
          insert.setLong(2, row.line);
          insert.setString(3, row.effect.name());
          insert.setBigDecimal(4, money.amount());
          insert.setString(5, money.currency().getCurrencyCode());
          insert.setLong(6, row.after.version());
        });
    if (h2) {
      // Writes wait while H2 commits, so the staged rows are kept out of the final commit.
      jdbc.execute("commit");
    }
  }

  /** Ends the adding, and finds the first lines that repeat an id. */
  public List<Repeat> seal(int limit) {
    // H2's index has every column, or each row read in its order would cost a page from disk.
    jdbc.execute(
        h2
            ? "create index on import_row (id, line, effect, balance, currency, version)"
            : "create index on import_row (id, line); analyze import_row");
    // The outer join makes H2 group once, in the order of the index.
    return jdbc.query(
        "select r.line, d.id, d.first_line"
            + " from (select id, min(line) first_line from import_row group by id having count(*) > 1) d"
            + " left join import_row r on r.id = d.id and r.line > d.first_line order by r.line limit ?",
        (row, n) -> new Repeat(row.getLong(1), row.getString(2), row.getLong(3)),
        limit);
  }

  /** Makes the changes, given how many rows have each effect. Updates come last, as they lock. */
  public void apply(long creations, long updates) {
    if (creations > 0) {
      createAccounts();
    }
    if (updates > 0) {
      updateAccounts(updates);
    }
    if (creations + updates > MAX_LOGGED) {
      jdbc.update(Sql.LOG_RESET);
    } else if (creations + updates > 0) {
      jdbc.update(
          "insert into change_log (account_id, version) select a.id, a.version"
              + " from import_row r join account a on a.id = r.id where r.effect <> 'NONE'");
    }
  }

  static Refusal conflict() {
    return Problem.ACCOUNT_BUSY.because(
        "Another writer created, deleted or held an account of this file during the import. Nothing was changed: send it again.");
  }

  /** An account created since the check fails on its key, or on its history's if deleted again. */
  private void createAccounts() {
    String created = " from import_row where effect = 'CREATE' order by id";
    jdbc.update(
        "insert into account (id, balance, currency, version) select id, balance, currency, version"
            + created);
    jdbc.update(
        HISTORY + "select id, version, 'import', balance, balance, currency, " + now() + created);
  }

  /**
   * An account may have been adjusted since the check, so its version and the amount moved come
   * from the locked row. Locks are taken in the order that other writers use.
   */
  private void updateAccounts(long expected) {
    var locked = new RowCountCallbackHandler();
    jdbc.query("select 1" + UPDATES + " order by r.id for update of a", locked);
    if (locked.getRowCount() != expected) {
      throw conflict();
    }
    jdbc.update(
        HISTORY
            + "select a.id, a.version + 1, 'import', r.balance - a.balance, r.balance, a.currency, "
            + now()
            + UPDATES
            + " order by r.id");
    String set = "set balance = r.balance, version = a.version + 1";
    // In any other order, H2 would write a page to its file for each row.
    jdbc.update(
        h2
            ? "merge into account a using (select id, balance from import_row where effect = 'UPDATE' order by id) r"
                + " on a.id = r.id when matched then update "
                + set
            : "update account a "
                + set
                + " from import_row r where a.id = r.id and r.effect = 'UPDATE'");
  }

  /** H2's own clock stands still during a transaction, which would put history out of order. */
  private String now() {
    return h2 ? "timestamp with time zone '" + Instant.now() + "'" : "clock_timestamp()";
  }
}
