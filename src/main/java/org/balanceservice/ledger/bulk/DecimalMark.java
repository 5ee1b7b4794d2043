package org.balanceservice.ledger.bulk;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Money;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;

/** The two ways to write a number. Some cells fit both, and then 1.234 has two meanings. */
enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  /** Spaces and apostrophes, which only ever separate thousands. */
  private static final String SPACERS = " \u00a0\u2009\u202f'\u2019";

  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  final char symbol;
  private final Pattern spelling;

  /** Digits come plain, in threes, or in India's twos and a three. */
  DecimalMark(char symbol, char thousands) {
    String grouped =
        "[1-9][0-9]{0,2}(?<mark>[" + thousands + SPACERS + "])(?:[0-9]{3}\\k<mark>){0,9}[0-9]{3}";
    String indian = thousands == ',' ? "|[1-9][0-9]?,(?:[0-9]{2},){1,9}[0-9]{3}" : "";
    this.symbol = symbol;
    this.spelling =
        Pattern.compile(
            "(?<sign>[+-]?)(?=[.,]?[0-9])(?<whole>[0-9]*+|%s%s)(?:[%s](?<fraction>[0-9]*+))?"
                .formatted(grouped, indian, symbol));
  }

  static DecimalMark of(String parameter) {
    return switch (parameter) {
      case "." -> POINT;
      case "," -> COMMA;
      default ->
          throw Problem.INVALID_PARAMETER.because(
              "'decimalMark' must be '.' or ',', not " + Refusal.quote(parameter) + ".");
    };
  }

  boolean fits(String cell) {
    return spelling.matcher(cell).matches();
  }

  /** Empty unless the cell fits. */
  Optional<BigDecimal> read(String cell) {
    Matcher number = spelling.matcher(cell);
    if (!number.matches()) {
      return Optional.empty();
    }
    String whole = DIGIT.retainFrom(number.group("whole"));
    String fraction = number.group("fraction");
    return Optional.of(
        Money.parseAmount(
            number.group("sign")
                + (whole.isEmpty() ? "0" : whole)
                + (fraction == null || fraction.isEmpty() ? "" : "." + fraction)));
  }
}
