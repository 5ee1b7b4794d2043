package org.balanceservice.ledger.currencies;

import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import org.balanceservice.db.Pool;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.db.SqlFailure;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.settings.BalanceSettings;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Component;

/** Adds the JDK's currencies to the table, which from then on is the one authority on units. */
@Component
final class KnownCurrencies {
  KnownCurrencies(CurrencyRepository currencies, PoolRouter router, BalanceSettings settings) {
    router.on(Pool.BULK, () -> addMissing(currencies, settings.defaultCurrency()));
  }

  private static int addMissing(CurrencyRepository currencies, String defaultCurrency) {
    Set<String> known = new HashSet<>(currencies.findCodes());
    // Codes with no minor unit, such as gold's, are money only if an operator adds them.
    var missing =
        java.util.Currency.getAvailableCurrencies().stream()
            .filter(unit -> unit.getDefaultFractionDigits() >= 0)
            .map(unit -> new Currency(unit.getCurrencyCode(), unit.getDefaultFractionDigits()))
            .filter(unit -> known.add(unit.code()))
            .sorted(Comparator.comparing(Currency::code))
            .toList();
    if (!known.contains(defaultCurrency)) {
      throw new FailureAnalyzedException(
          "balance.default-currency: "
              + Refusal.quote(defaultCurrency)
              + " is not a known currency.",
          "Name an ISO 4217 code, or first add the unit with PUT /admin/currencies/{code}.");
    }
    try {
      return missing.isEmpty() ? 0 : currencies.add(missing);
    } catch (DataIntegrityViolationException e) {
      if (SqlFailure.of(e) != SqlFailure.DUPLICATE) {
        throw e;
      }
      // Another instance got there first. It may know fewer currencies, so look again.
      return addMissing(currencies, defaultCurrency);
    }
  }
}
