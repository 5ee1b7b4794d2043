package org.balanceservice.ledger.history;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** An amount or a sum in a report, which shows what is stored even if that breaks the rules. */
final class StoredAmount {
  private StoredAmount() {}

  /** With its currency's decimals, if they are known, and with more where they would round it. */
  static String text(BigDecimal amount, @Nullable Integer decimals) {
    int wanted = decimals == null ? 0 : decimals;
    if (amount.scale() == wanted) {
      return amount.toPlainString();
    }
    BigDecimal scaled = amount.setScale(wanted, RoundingMode.DOWN);
    return (scaled.compareTo(amount) == 0 ? scaled : amount.stripTrailingZeros()).toPlainString();
  }
}
