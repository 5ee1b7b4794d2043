package org.balanceservice.ledger.rules;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A unit of money, as the table {@code currency} has it. Its code never needs escaping. */
public record Currency(String code, int decimals) {
  public static final int MAX_DECIMALS = 18;

  private static final CharMatcher CODE =
      CharMatcher.inRange('A', 'Z').or(CharMatcher.inRange('0', '9')).or(CharMatcher.is('_'));

  public Currency {
    checkCode(code);
    if (decimals < 0 || decimals > MAX_DECIMALS) {
      throw Problem.INVALID_BODY.because("A currency has 0 to " + MAX_DECIMALS + " decimals.");
    }
  }

  /** Refuses a code for which no decimals were found. */
  public static Currency of(String code, @Nullable Integer decimals) {
    if (decimals == null) {
      throw unknown(code);
    }
    return new Currency(code, decimals);
  }

  /** Refuses text that no currency could have as its code. */
  public static void checkCode(@Nullable String code) {
    if (code != null && (code.length() < 3 || code.length() > 12 || !CODE.matchesAllOf(code))) {
      throw Problem.INVALID_CURRENCY.because(
          Refusal.quote(code) + " is not a currency code: use 3 to 12 of A-Z 0-9 _, such as CNY.");
    }
  }

  public static Refusal unknown(String code) {
    return Problem.INVALID_CURRENCY.because(
        Refusal.quote(code) + " is not a known currency. GET /currencies lists them.");
  }

  /** An amount or a sum of any size as clients see it, such as {@code 100.00}. Never rounds. */
  public String text(BigDecimal amount) {
    return amount.setScale(decimals).toPlainString();
  }

  @Override
  public String toString() {
    return code;
  }
}
