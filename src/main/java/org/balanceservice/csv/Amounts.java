package org.balanceservice.csv;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.balanceservice.account.Money;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.jspecify.annotations.Nullable;

/** Reads the amounts of one file. It takes every spelling that can have only one meaning. */
final class Amounts {
  /** Spaces and apostrophes, which only ever separate thousands. */
  private static final String SPACERS = " \u00a0\u2009\u202f'\u2019";

  private static final Pattern WITH_POINT = spelling(',', '.');
  private static final Pattern WITH_COMMA = spelling('.', ',');
  private static final Pattern SCIENTIFIC = Pattern.compile("[+-]?[0-9][0-9.,]*[eE][+-]?[0-9]+");
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private final boolean commaSeparated;
  private boolean sawDecimalComma;

  /** An amount such as 1.234 whose point was taken as decimal. */
  private @Nullable String trustedPoint;

  Amounts(char delimiter) {
    this.commaSeparated = delimiter == ',';
  }

  /** Whether the cell is written as a number, even one that would be refused. */
  static boolean isNumber(String cell) {
    return Stream.of(WITH_POINT, WITH_COMMA, SCIENTIFIC)
        .anyMatch(form -> form.matcher(cell).matches());
  }

  BigDecimal read(String cell) {
    Matcher point = WITH_POINT.matcher(cell);
    Matcher comma = WITH_COMMA.matcher(cell);
    boolean fitsPoint = point.matches();
    boolean fitsComma = comma.matches();
    if (fitsPoint && fitsComma) {
      if (cell.contains(",") || (cell.contains(".") && (!commaSeparated || sawDecimalComma))) {
        throw ambiguous(cell);
      } else if (cell.contains(".")) {
        trustedPoint = cell;
      }
    } else if (fitsComma) {
      if (trustedPoint != null) {
        throw Problem.INVALID_AMOUNT.because(
            "%s is written for a decimal comma, which leaves the meaning of the earlier %s open. Write all amounts like 1234.50."
                .formatted(Refusal.quote(cell), Refusal.quote(trustedPoint)));
      }
      sawDecimalComma = true;
    } else if (!fitsPoint) {
      throw unreadable(cell);
    }
    return value(fitsPoint ? point : comma);
  }

  /** Digits come plain, in threes, or in India's twos and a three. */
  private static Pattern spelling(char thousands, char decimal) {
    String grouped =
        "[1-9][0-9]{0,2}(?<mark>[" + thousands + SPACERS + "])(?:[0-9]{3}\\k<mark>){0,9}[0-9]{3}";
    String indian = thousands == ',' ? "|[1-9][0-9]?,(?:[0-9]{2},){1,9}[0-9]{3}" : "";
    return Pattern.compile(
        "(?<sign>[+-]?)(?=[.,]?[0-9])(?<whole>[0-9]*+|%s%s)(?:[%s](?<fraction>[0-9]*+))?"
            .formatted(grouped, indian, decimal));
  }

  private static BigDecimal value(Matcher number) {
    String whole = DIGIT.retainFrom(number.group("whole"));
    String fraction = number.group("fraction");
    return Money.parseAmount(
        number.group("sign")
            + (whole.isEmpty() ? "0" : whole)
            + (fraction == null || fraction.isEmpty() ? "" : "." + fraction));
  }

  private static Refusal ambiguous(String cell) {
    return Problem.INVALID_AMOUNT.because(
        "%s is ambiguous: write %s if it counts thousands, or %s0 if those are decimals."
            .formatted(Refusal.quote(cell), DIGIT.retainFrom(cell), cell));
  }

  private static Refusal unreadable(String cell) {
    if (cell.isEmpty()) {
      return Problem.INVALID_AMOUNT.because("The balance is empty. Write 0 for an empty account.");
    }
    return Problem.INVALID_AMOUNT.because(
        Refusal.quote(cell)
            + (SCIENTIFIC.matcher(cell).matches()
                ? " is scientific notation, which may have lost digits. Format the column as a number with all its decimals."
                : " is not an amount: write it like 1234.50, with no currency sign."));
  }
}
