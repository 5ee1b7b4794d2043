package org.balanceservice.db;

import jakarta.persistence.Embeddable;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Refusal;
import org.hibernate.annotations.Formula;
import org.jspecify.annotations.Nullable;

/** An account's state, in the columns that {@code account} and {@code account_history} share. */
@Embeddable
public class StoredFunds {
  /** For a {@code @Formula} beside a column {@code currency}. It is null for an unknown one. */
  public static final String DECIMALS =
      "(select c.decimals from currency c where c.code = {alias}.currency)";

  public BigDecimal balance = BigDecimal.ZERO;
  public String currency = "";
  public BigDecimal held = BigDecimal.ZERO;
  public BigDecimal creditLimit = BigDecimal.ZERO;
  public boolean frozen;

  @Formula(DECIMALS)
  public @Nullable Integer decimals;

  public StoredFunds() {}

  /** From a row with the {@link #columns}. */
  public StoredFunds(ResultSet row) throws SQLException {
    balance = row.getBigDecimal("balance");
    currency = row.getString("currency");
    held = row.getBigDecimal("held");
    creditLimit = row.getBigDecimal("credit_limit");
    frozen = row.getBoolean("frozen");
    decimals = row.getObject("decimals", Integer.class);
  }

  public static String columns(String alias) {
    return "$.balance, $.currency, $.held, $.credit_limit, $.frozen, ".replace("$", alias)
        + DECIMALS.replace("{alias}", alias)
        + " as decimals";
  }

  public static <T> SetStatement<T> addTo(SetStatement<T> rows, Function<T, Funds> funds) {
    return rows.amount("balance", row -> funds.apply(row).balance())
        .text("currency", row -> funds.apply(row).currency())
        .amount("held", row -> funds.apply(row).held())
        .amount("credit_limit", row -> funds.apply(row).creditLimit())
        .column("frozen", "boolean", row -> funds.apply(row).frozen());
  }

  /** Refuses a row that breaks the rules, as one written with the triggers off may. */
  public Account toAccount(AccountId id, long version) {
    try {
      return new Account(
          id,
          version,
          new Funds(Currency.of(currency, decimals), balance, held, creditLimit, frozen));
    } catch (Refusal cause) {
      throw Damage.of("Account " + id, cause);
    }
  }

  /** The account as a line of history of this kind left it. */
  public Account toAccount(AccountId id, long version, String kind) {
    return kind.equals("delete") ? Account.absent(id, version) : toAccount(id, version);
  }
}
