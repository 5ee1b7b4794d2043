package org.balanceservice.csv;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.balanceservice.account.Money;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.account.Write;

/** The line that names the columns. It also tells the delimiter, and what each row must be like. */
final class Header {
  private static final String DELIMITERS = ",;\t|";
  private static final String ID = "accountid";
  private static final String BALANCE = "balance";
  private static final String CURRENCY = "currency";
  private static final List<String> KNOWN = List.of(ID, BALANCE, CURRENCY);
  private static final String QUOTE_ADVICE = " A cell that contains the delimiter needs quotes.";
  private static final CharMatcher SPACING = CharMatcher.whitespace().or(CharMatcher.anyOf("_-."));

  private final CSVFormat format;
  private final List<String> cells;
  private final List<String> names;
  private final List<String> others;
  private final int id;
  private final int balance;
  private final int currency;
  private final Amounts amounts;

  private Header(char delimiter, String line) {
    format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .get();
    cells = split(line);
    names = cells.stream().map(Header::name).toList();
    others = cells.stream().filter(cell -> !cell.isEmpty() && !KNOWN.contains(name(cell))).toList();
    id = names.indexOf(ID);
    balance = names.indexOf(BALANCE);
    currency = names.indexOf(CURRENCY);
    amounts = new Amounts(delimiter);
  }

  /** Empty unless the line names an id column and a balance column. */
  static Optional<Header> of(String line) {
    return DELIMITERS
        .chars()
        .mapToObj(delimiter -> new Header((char) delimiter, line))
        .filter(header -> header.id >= 0 && header.balance >= 0)
        .findFirst();
  }

  static boolean isBlank(String line) {
    return CharMatcher.whitespace().or(CharMatcher.anyOf(DELIMITERS + '"')).matchesAllOf(line);
  }

  static List<String> trimmed(List<String> cells) {
    return cells.stream().map(CharMatcher.whitespace()::trimFrom).toList();
  }

  CSVFormat format() {
    return format;
  }

  /** Why rows can't safely be read by these columns. */
  Optional<String> fault() {
    for (String name : KNOWN) {
      int last = names.lastIndexOf(name);
      if (last != names.indexOf(name)) {
        return Optional.of("The column " + Refusal.quote(cells.get(last)) + " is named twice.");
      }
    }
    // Ignoring a misspelt currency column would open accounts in the wrong currency, for good.
    if (currency < 0 && !others.isEmpty()) {
      return Optional.of(
          "The column "
              + Refusal.quote(others.get(0))
              + " is not known. Name it 'currency' if it holds the currency. Otherwise remove it, or add a currency column, and other columns are ignored.");
    }
    return Optional.empty();
  }

  /** Whether a line above the header is an account rather than a title. */
  boolean fits(String line) {
    List<String> row = split(line);
    try {
      Ids.read(cell(row, id));
      return Amounts.isNumber(cell(row, balance));
    } catch (Refusal notAnAccount) {
      return false;
    }
  }

  /** What a row asks for, or a {@link Refusal}. */
  Write read(List<String> row) {
    checkWidth(row);
    return new Write(
        Ids.read(cell(row, id)),
        Write.Operation.SET,
        amounts.read(cell(row, balance)),
        cell(row, currency).isEmpty() ? null : currency(cell(row, currency)),
        null,
        Write.Conditions.NONE);
  }

  /** An unquoted 1,234.00 makes two cells, and must not be read as 1. */
  private void checkWidth(List<String> row) {
    for (int i = 0; i < row.size(); i++) {
      // Surplus empty cells are harmless, unless an ignored column could hide half of an amount.
      if (i >= cells.size() && !(row.get(i).isEmpty() && others.isEmpty())) {
        throw Problem.IMPORT_REJECTED.because(
            "The row has %d cells and the header has %d.%s"
                .formatted(row.size(), cells.size(), QUOTE_ADVICE));
      } else if (cell(cells, i).isEmpty() && !row.get(i).isEmpty()) {
        throw Problem.IMPORT_REJECTED.because(
            "%s is in column %d, which has no name.%s"
                .formatted(Refusal.quote(row.get(i)), i + 1, QUOTE_ADVICE));
      }
    }
  }

  /** A line that is not CSV has no cells. */
  private List<String> split(String line) {
    try (CSVParser parser = CSVParser.parse(line, format)) {
      return parser.stream().findFirst().map(row -> trimmed(row.toList())).orElse(List.of());
    } catch (IOException | UncheckedIOException notCsv) {
      return List.of();
    }
  }

  private static String name(String cell) {
    return SPACING.removeFrom(cell).toLowerCase(Locale.ROOT);
  }

  private static String cell(List<String> row, int column) {
    return column >= 0 && column < row.size() ? row.get(column) : "";
  }

  private static Currency currency(String cell) {
    return Money.parseCurrency(cell.toUpperCase(Locale.ROOT));
  }
}
