package org.balanceservice.ledger.bulk;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.ledger.history.SpreadsheetText;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;

/** Account ids, and what spreadsheets do to them. */
final class Ids {
  /** The two ways to make a spreadsheet keep leading zeros: ="007" and '007. */
  private static final Pattern MARKED_AS_TEXT = Pattern.compile("=\"(.*)\"|'(.*)");

  /** Excel saves a number of twelve digits or more in scientific notation. */
  private static final Pattern SHORT_NUMBER = Pattern.compile("0|[1-9][0-9]{0,10}");

  /** Some programs that read CSV, such as R, take it for a number and round it. */
  private static final Pattern HEXADECIMAL = Pattern.compile("0[xX]\\p{XDigit}+");

  private static final Pattern SCIENTIFIC =
      Pattern.compile("[0-9]([.,][0-9]+)?[eE]\\+[0-9]+|[1-9]\\.[0-9]+[eE][0-9]{1,2}");
  private static final Pattern FLOAT = Pattern.compile("[0-9]+\\.0");
  private static final Pattern TOTAL = Pattern.compile("(?i)((sub|grand)[-_]?)?totals?:?|sum:?");
  private static final Pattern NO_VALUE = Pattern.compile("(?i:null)|None|NaN|nan|undefined");

  private Ids() {}

  /** The id's cell in an export: marked if a spreadsheet would change it, or an import doubt it. */
  static String write(AccountId id) {
    String text = id.value();
    if (SHORT_NUMBER.matcher(text).matches()) {
      return text;
    }
    boolean marked =
        !text.equals(SpreadsheetText.of(text))
            || HEXADECIMAL.matcher(text).matches()
            || doubt(id, false).isPresent();
    return marked ? "'" + text : text;
  }

  static AccountId read(String cell) {
    if (AccountId.isValid(cell)) {
      return new AccountId(cell);
    } else if (cell.isEmpty()) {
      throw Problem.INVALID_ACCOUNT_ID.because("The account id is empty.");
    } else if (SCIENTIFIC.matcher(cell).matches()) {
      throw Problem.INVALID_ACCOUNT_ID.because(shortened(cell));
    }
    Matcher text = MARKED_AS_TEXT.matcher(cell);
    return new AccountId(text.matches() ? text.group(text.group(1) == null ? 2 : 1) : cell);
  }

  static boolean isMarkedAsText(String cell) {
    return MARKED_AS_TEXT.matcher(cell).matches();
  }

  /** As pandas writes 42 once its column has had a gap. */
  static boolean isFloat(String cell) {
    return FLOAT.matcher(cell).matches();
  }

  /**
   * Why a file should not create an account with this valid id, unless it marks the id as text. It
   * may still name one that exists.
   */
  static Optional<String> doubt(AccountId id, boolean sumsTheOthers) {
    String text = id.value();
    if (sumsTheOthers || TOTAL.matcher(text).matches()) {
      return Optional.of(Refusal.quote(text) + " looks like a row of totals. Remove it.");
    } else if (NO_VALUE.matcher(text).matches()) {
      return Optional.of(
          Refusal.quote(text) + " is how a program writes a missing id. Fill it in.");
    } else if (SCIENTIFIC.matcher(text).matches()) {
      return Optional.of(shortened(text));
    }
    return Optional.empty();
  }

  private static String shortened(String id) {
    return Refusal.quote(id)
        + " is a long id that a program or spreadsheet shortened to scientific notation. Enter the ids again in a column formatted as text.";
  }
}
