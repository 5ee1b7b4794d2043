package org.balanceservice.store;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Currency;
import java.util.Objects;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Money;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;

/** Pieces of SQL, and of its parameters, that H2 and PostgreSQL both take. */
final class Sql {
  /** The database's time, less a parameter in milliseconds. Instances' clocks may differ. */
  static final String AGO = "current_timestamp - cast(? as bigint) * interval '0.001' second";

  /** A reset owes Redis nothing, as every instance refuses what was cached before it. */
  static final String LOG_RESET = "insert into change_log (delivered) values (true)";

  /** Reads a row of {@code account} whose first column is the id. */
  static final RowMapper<Balance> ACCOUNT =
      (row, n) -> balance(new AccountId(row.getString(1)), row);

  private Sql() {}

  /** One array parameter. */
  static Object ids(Collection<AccountId> ids) {
    return ids.stream().map(AccountId::value).toArray(String[]::new);
  }

  /** One array parameter. */
  static Object numbers(Collection<Long> numbers) {
    return numbers.toArray(Long[]::new);
  }

  static long number(JdbcTemplate jdbc, String query, Object... parameters) {
    return Objects.requireNonNullElse(jdbc.queryForObject(query, Long.class, parameters), 0L);
  }

  /** Reads the columns {@code version}, {@code balance} and {@code currency}. */
  static Balance balance(AccountId id, ResultSet row) throws SQLException {
    BigDecimal amount = row.getBigDecimal("balance");
    Money money =
        amount == null ? null : new Money(amount, Currency.getInstance(row.getString("currency")));
    return new Balance(id, row.getLong("version"), money);
  }
}
