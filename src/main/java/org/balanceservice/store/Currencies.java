package org.balanceservice.store;

import java.util.Comparator;
import java.util.Currency;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

/** Tells the database which currencies exist, so that it can check plain SQL and imports. */
final class Currencies {
  private Currencies() {}

  static void register(Database database) {
    JdbcTemplate jdbc = database.jdbc(Pool.BULK);
    Set<String> known = new HashSet<>(jdbc.queryForList("select code from currency", String.class));
    List<Object[]> missing =
        Currency.getAvailableCurrencies().stream()
            .filter(
                currency ->
                    currency.getDefaultFractionDigits() >= 0
                        && !known.contains(currency.getCurrencyCode()))
            .sorted(Comparator.comparing(Currency::getCurrencyCode))
            .map(
                currency ->
                    new Object[] {currency.getCurrencyCode(), currency.getDefaultFractionDigits()})
            .toList();
    try {
      database.change(
          Pool.BULK,
          transaction ->
              jdbc.batchUpdate("insert into currency (code, decimals) values (?, ?)", missing));
    } catch (DuplicateKeyException e) {
      // Another instance got there first. It may know fewer currencies, so look again.
      register(database);
    }
  }
}
