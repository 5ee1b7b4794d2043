package org.balanceservice.ledger.bulk;

import static org.balanceservice.ledger.bulk.DecimalMark.COMMA;
import static org.balanceservice.ledger.bulk.DecimalMark.POINT;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Money;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Reads the amounts of one file. A cell such as 1.234 takes its meaning from the caller's decimal
 * mark, or else from the one mark that the file's other cells show. So every cell is surveyed
 * before any is read.
 */
final class Amounts {
  private static final Pattern SCIENTIFIC =
      Pattern.compile("[+-]?[0-9]+([.,][0-9]+)?[eE][+-]?[0-9]{1,4}");
  private static final Pattern TWO_MEANINGS = Pattern.compile("[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}");
  private static final Pattern SPLIT_AT_THOUSANDS =
      Pattern.compile("[+-]?[1-9][0-9]{0,2},[0-9]{3}(\\.[0-9]+)?");
  private static final Pattern SPLIT_AT_DECIMALS =
      Pattern.compile("[+-]?[0-9]++(\\.[0-9]{3}){0,9},[0-9]{1,2}");

  /** A typographic minus, the brackets of accounting formats, and a minus at the end. */
  private static final Pattern OTHER_NEGATIVES =
      Pattern.compile("\u2212([0-9].*)|\\(([0-9].*)\\)|([0-9].*)-");

  private static final CharMatcher PLAIN = CharMatcher.anyOf("0123456789.,").precomputed();

  private final boolean commaSeparated;
  private final @Nullable DecimalMark given;
  private final Set<DecimalMark> shown = EnumSet.noneOf(DecimalMark.class);

  Amounts(char delimiter, @Nullable DecimalMark given) {
    this.commaSeparated = delimiter == ',';
    this.given = given;
  }

  /** The cell with its sign, if any, as a leading minus. The other methods expect that. */
  static String withLeadingMinus(String cell) {
    if (isPlain(cell)) {
      return cell;
    }
    Matcher negative = OTHER_NEGATIVES.matcher(cell);
    return negative.matches() ? negative.replaceFirst("-$1$2$3") : cell;
  }

  /** Whether the cell is written as a number, even one that would be refused. */
  static boolean isNumber(String cell) {
    return !cell.isEmpty() && (POINT.fits(cell) || COMMA.fits(cell) || isScientific(cell));
  }

  void survey(String cell) {
    boolean point = POINT.fits(cell);
    if (point != COMMA.fits(cell)) {
      shown.add(point ? POINT : COMMA);
    }
  }

  BigDecimal read(String cell) {
    if (isScientific(cell)) {
      if (given != null && cell.indexOf(given == POINT ? ',' : '.') >= 0) {
        throw unreadable(cell, given);
      }
      return Money.parseAmount(cell.replace(',', '.'));
    }
    DecimalMark mark = given != null ? given : markOf(cell);
    return mark.read(cell).orElseThrow(() -> unreadable(cell, mark));
  }

  /** Whether the cell could be a rounded number. Rounding to a few digits never gives zero. */
  static boolean mayBeRounded(String cell) {
    return isScientific(cell) && scientific(cell).signum() != 0;
  }

  /** How many decimals a cell in scientific notation spells out: 2 for 1.5E-1, and -3 for 3E+3. */
  static int decimalsShown(String cell) {
    return scientific(cell).scale();
  }

  /** No digit is lost if the last one that is written stands for the currency's smallest unit. */
  static void checkNoDigitLost(String cell, int currencyDecimals) {
    if (decimalsShown(cell) < currencyDecimals) {
      throw Problem.INVALID_AMOUNT.because(
          Refusal.quote(cell)
              + " is scientific notation, which may have lost digits. In a spreadsheet, format the column as a number with all its decimals. If a program wrote every digit, import with exact=true.");
    }
  }

  /**
   * Whether only the delimiter speaks for reading this cell's point as decimal. That is enough if
   * the currency has three decimals, as in an export of dinars, and not for 25.000 dong.
   */
  boolean assumesPoint(String cell) {
    return given == null
        && shown.isEmpty()
        && commaSeparated
        && cell.contains(".")
        && TWO_MEANINGS.matcher(cell).matches();
  }

  /**
   * Whether two cells could be one amount, in any file, whose comma was taken for the delimiter.
   */
  static boolean couldBeOne(String left, String right) {
    String joined = withLeadingMinus(left + "," + right);
    return SPLIT_AT_THOUSANDS.matcher(joined).matches()
        || SPLIT_AT_DECIMALS.matcher(joined).matches();
  }

  /** Whether they could be in this file. One with decimal points has no amount like 100,25. */
  boolean mayBeSplit(String left, String right) {
    boolean points = given == POINT || shown.equals(Set.of(POINT));
    return commaSeparated
        && !right.isEmpty()
        && couldBeOne(left, right)
        && !(points && SPLIT_AT_DECIMALS.matcher(withLeadingMinus(left + "," + right)).matches());
  }

  static Refusal ambiguous(String cell) {
    char mark = cell.contains(".") ? '.' : ',';
    return Problem.INVALID_AMOUNT.because(
        "%s is ambiguous, and the other amounts don't settle it. Import with decimalMark=%s if those are decimals, or with decimalMark=%s if it means %s."
            .formatted(
                Refusal.quote(cell),
                mark,
                mark == '.' ? ',' : '.',
                cell.replace(String.valueOf(mark), "")));
  }

  private DecimalMark markOf(String cell) {
    if (!TWO_MEANINGS.matcher(cell).matches()) {
      return POINT.fits(cell) ? POINT : COMMA;
    } else if (shown.size() == 1) {
      return shown.iterator().next();
    } else if (assumesPoint(cell)) {
      return POINT;
    }
    throw ambiguous(cell);
  }

  /** Most cells have only digits and marks, and so need few of the patterns. */
  private static boolean isPlain(String cell) {
    return PLAIN.matchesAllOf(cell);
  }

  private static boolean isScientific(String cell) {
    return !isPlain(cell) && SCIENTIFIC.matcher(cell).matches();
  }

  private static BigDecimal scientific(String cell) {
    return new BigDecimal(cell.replace(',', '.'));
  }

  private static Refusal unreadable(String cell, DecimalMark mark) {
    if (cell.isEmpty()) {
      return Problem.INVALID_AMOUNT.because("The balance is empty. Write 0 for an empty account.");
    }
    String cause =
        isNumber(cell)
            ? " is not written with the decimal mark '" + mark.symbol + "' that you gave."
            : " is not an amount: write it like 1234.50, with no currency sign.";
    return Problem.INVALID_AMOUNT.because(Refusal.quote(cell) + cause);
  }
}
