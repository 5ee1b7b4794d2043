package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An exact amount, held with its currency's number of decimals. */
public record Money(BigDecimal amount, Currency currency) {
  public static final int MAX_WHOLE_DIGITS = 18;

  private static final int MAX_TEXT_LENGTH = 100;
  private static final Pattern NUMBER =
      Pattern.compile("([+-]?[0-9]+(?:\\.[0-9]+)?)(?:[eE]([+-]?[0-9]+))?");

  public Money {
    int decimals = currency.decimals();
    if (amount.scale() > decimals && amount.stripTrailingZeros().scale() > decimals) {
      throw Problem.AMOUNT_TOO_PRECISE.because(
          "%s has %d decimals, so %s would need rounding."
              .formatted(currency, decimals, amount.stripTrailingZeros().toPlainString()));
    }
    if (wholeDigits(amount) > MAX_WHOLE_DIGITS) {
      throw tooLarge(amount.toString());
    }
    amount = amount.setScale(decimals);
  }

  /**
   * Reads a number that some currency could hold, without trailing zeros. Its size is checked
   * before any arithmetic, because expanding {@code 1e999999999} would take minutes.
   */
  public static BigDecimal parseAmount(String text) {
    Matcher number = NUMBER.matcher(text);
    if (text.length() > MAX_TEXT_LENGTH || !number.matches()) {
      throw Problem.INVALID_AMOUNT.because(
          Refusal.quote(text) + " is not an amount: write it like 1234.50.");
    }
    BigDecimal amount = new BigDecimal(number.group(1));
    if (number.group(2) != null) {
      // Past this bound every non-zero amount is refused below, and the scale can't overflow.
      double bound = 2 * MAX_TEXT_LENGTH;
      amount =
          amount.scaleByPowerOfTen(
              (int) Math.max(-bound, Math.min(bound, Double.parseDouble(number.group(2)))));
    }
    amount = amount.stripTrailingZeros();
    if (wholeDigits(amount) > MAX_WHOLE_DIGITS) {
      throw tooLarge(text);
    }
    if (amount.scale() > Currency.MAX_DECIMALS) {
      throw Problem.AMOUNT_TOO_PRECISE.because(
          Refusal.quote(text) + " has more decimals than any currency and would need rounding.");
    }
    return amount.setScale(Math.max(0, amount.scale()));
  }

  /** The amount as clients see it, such as {@code 100.00}. */
  public String text() {
    return amount.toPlainString();
  }

  private static long wholeDigits(BigDecimal amount) {
    return (long) amount.precision() - amount.scale();
  }

  private static Refusal tooLarge(String text) {
    return Problem.AMOUNT_TOO_LARGE.because(
        Refusal.quote(text) + " has more than " + MAX_WHOLE_DIGITS + " digits before the point.");
  }
}
