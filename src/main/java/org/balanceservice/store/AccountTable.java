package org.balanceservice.store;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.AccountSink.Logged;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Money;
import org.balanceservice.account.Write;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/** The statements of a write transaction. Their number does not grow with the size of the group. */
final class AccountTable {
  /** A write and what it did. */
  record Applied(Write write, Write.Step step) {}

  private final JdbcTemplate jdbc;

  AccountTable(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  /** The state of each id, locked if it exists. Skipped accounts are left out. */
  Map<AccountId, Balance> lock(List<AccountId> ids, Locking locking) {
    Map<AccountId, Balance> states = new HashMap<>();
    jdbc.query(
            "select id, version, balance, currency from account where id = any(?) order by id for update"
                + (locking == Locking.WAIT ? "" : " skip locked"),
            Sql.ACCOUNT,
            Sql.ids(ids))
        .forEach(state -> states.put(state.id(), state));
    if (locking == Locking.SKIP_HELD_AND_ABSENT) {
      return states;
    }
    List<AccountId> missing = new ArrayList<>(ids);
    missing.removeIf(states::containsKey);
    if (locking == Locking.SKIP_HELD && !missing.isEmpty()) {
      missing.removeAll(
          jdbc.query(
              "select id from account where id = any(?)",
              (row, n) -> new AccountId(row.getString(1)),
              Sql.ids(missing)));
    }
    states.putAll(Tombstones.absent(jdbc, missing));
    return states;
  }

  /** A creation that raced with another fails here, on the key of the account or of its history. */
  List<Logged> store(Map<AccountId, Balance> before, List<Applied> applied) {
    if (applied.isEmpty()) {
      return List.of();
    }
    Map<AccountId, Balance> after = new LinkedHashMap<>();
    applied.forEach(change -> after.put(change.write.id(), change.step.after()));
    List<Balance> created = new ArrayList<>();
    List<Balance> updated = new ArrayList<>();
    for (Balance state : after.values()) {
      boolean existed = Objects.requireNonNull(before.get(state.id())).exists();
      if (state.exists()) {
        (existed ? updated : created).add(state);
      } else {
        if (existed) {
          jdbc.update("delete from account where id = ?", state.id().value());
        }
        Tombstones.record(jdbc, state);
      }
    }
    writeAccounts(
        "insert into account (balance, currency, version, id) values (?, ?, ?, ?)", created);
    writeAccounts(
        "update account set balance = ?, currency = ?, version = ? where id = ?", updated);
    writeHistory(applied);
    return log(List.copyOf(after.values()));
  }

  private void writeAccounts(String sql, List<Balance> states) {
    if (states.isEmpty()) {
      return;
    }
    jdbc.batchUpdate(
        sql,
        states,
        states.size(),
        (statement, state) -> {
          Money money = Objects.requireNonNull(state.money());
          statement.setBigDecimal(1, money.amount());
          statement.setString(2, money.currency().getCurrencyCode());
          statement.setLong(3, state.version());
          statement.setString(4, state.id().value());
        });
  }

  private void writeHistory(List<Applied> applied) {
    jdbc.batchUpdate(
        "insert into account_history (account_id, version, kind, amount, balance, currency, reference, idempotency_key) values (?, ?, ?, ?, ?, ?, ?, ?)",
        applied,
        applied.size(),
        (insert, change) -> {
          Write.Step step = change.step;
          insert.setString(1, change.write.id().value());
          insert.setLong(2, step.after().version());
          insert.setString(3, step.kind().label());
          insert.setBigDecimal(4, step.moved().amount());
          // A deletion leaves zero, which is also what it moves.
          insert.setBigDecimal(
              5, Objects.requireNonNullElse(step.after().money(), step.moved()).amount());
          insert.setString(6, step.moved().currency().getCurrencyCode());
          insert.setString(7, change.write.reference());
          insert.setString(8, change.write.conditions().idempotencyKey());
        });
  }

  private List<Logged> log(List<Balance> states) {
    ConnectionCallback<List<Logged>> insertAll =
        connection -> {
          try (PreparedStatement insert =
              connection.prepareStatement(
                  "insert into change_log (account_id, version) values (?, ?)",
                  new String[] {"id"})) {
            for (Balance state : states) {
              insert.setString(1, state.id().value());
              insert.setLong(2, state.version());
              insert.addBatch();
            }
            insert.executeBatch();
            List<Logged> logged = new ArrayList<>(states.size());
            try (ResultSet rows = insert.getGeneratedKeys()) {
              while (rows.next()) {
                logged.add(new Logged(rows.getLong(1), states.get(logged.size())));
              }
            }
            return logged;
          }
        };
    return Objects.requireNonNull(jdbc.execute(insertAll));
  }
}
