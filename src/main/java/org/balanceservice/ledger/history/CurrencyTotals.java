package org.balanceservice.ledger.history;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Adds up accounts by currency. */
@Component
class CurrencyTotals {
  @Schema(name = "Total")
  record Total(long accounts, String balance, String held) {}

  private static final String SUMS =
      """
      select t.*, (select decimals from currency where code = t.currency) as decimals
      from (select currency, count(*) as number, sum(balance) as balance, sum(held) as held
            from {accounts} group by currency) t""";

  private final JdbcClient sql;

  CurrencyTotals(JdbcClient sql) {
    this.sql = sql;
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  Map<String, Total> of(AllAccounts accounts) {
    Map<String, Total> totals = new TreeMap<>();
    RowCallbackHandler each =
        row -> {
          Integer decimals = row.getObject("decimals", Integer.class);
          totals.put(
              row.getString("currency"),
              new Total(
                  row.getLong("number"),
                  StoredAmount.text(row.getBigDecimal("balance"), decimals),
                  StoredAmount.text(row.getBigDecimal("held"), decimals)));
        };
    accounts.query(sql, SUMS).query(each);
    return totals;
  }
}
