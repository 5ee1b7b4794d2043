package org.balanceservice.ledger.bulk;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;

/** The line that names the columns. It also tells the delimiter, and how wide a row must be. */
final class Header {
  private static final String DELIMITERS = ",;\t|";
  private static final String QUOTE_ADVICE = " A cell that contains the delimiter needs quotes.";
  private static final String ROW_NUMBER_ADVICE =
      " If the first cell is a row number, start the header with a delimiter.";
  private static final String NAME_ADVICE = " Name that column in the header, or remove it.";
  private static final CharMatcher SPACING = CharMatcher.whitespace().or(CharMatcher.anyOf("_-."));

  final char delimiter;
  final CSVFormat format;
  private final Layout layout;
  private final List<String> cells;
  private final List<String> names;
  private final Map<Column, Integer> positions = new EnumMap<>(Column.class);
  private final List<Integer> ignoredPositions;

  private Header(char delimiter, String line, Layout layout) {
    this.delimiter = delimiter;
    this.layout = layout;
    format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .get();
    cells = split(line);
    names = cells.stream().map(Header::name).toList();
    for (Column column : Column.values()) {
      int position = names.indexOf(name(layout.title(column)));
      if (position >= 0) {
        positions.put(column, position);
      }
    }
    ignoredPositions =
        IntStream.range(0, cells.size())
            .filter(i -> !positions.containsValue(i) && !cells.get(i).isEmpty())
            .boxed()
            .toList();
  }

  /** Empty unless the line names an id column and a balance column. */
  static Optional<Header> of(String line, Layout layout) {
    return DELIMITERS
        .chars()
        .mapToObj(delimiter -> new Header((char) delimiter, line, layout))
        .filter(header -> header.position(Column.ID) >= 0 && header.position(Column.BALANCE) >= 0)
        .findFirst();
  }

  /** A title without the case and spacing that people vary. */
  static String name(String title) {
    return SPACING.removeFrom(title).toLowerCase(Locale.ROOT);
  }

  static boolean isBlank(String line) {
    return CharMatcher.whitespace().or(CharMatcher.anyOf(DELIMITERS + '"')).matchesAllOf(line);
  }

  static List<String> trimmed(List<String> cells) {
    return cells.stream().map(CharMatcher.whitespace()::trimFrom).toList();
  }

  /** Why rows can't safely be read by these columns. */
  Optional<String> fault() {
    for (int position : positions.values()) {
      int last = names.lastIndexOf(names.get(position));
      if (last != position) {
        return Optional.of("The column " + Refusal.quote(cells.get(last)) + " is named twice.");
      }
    }
    List<String> ignored = ignored();
    if (position(Column.CURRENCY) >= 0) {
      return Optional.empty();
    } else if (layout.titles().containsKey(Column.CURRENCY)) {
      return Optional.of(
          "No column is named %s. The header also has %s."
              .formatted(
                  Refusal.quote(layout.title(Column.CURRENCY)),
                  ignored.isEmpty() ? "no others" : Refusal.quote(String.join(", ", ignored))));
    } else if (layout.currency() == null && !ignored.isEmpty()) {
      // Ignoring a misspelt currency column would open accounts in the wrong currency, for good.
      return Optional.of(
          "The column "
              + Refusal.quote(ignored.get(0))
              + " is not known, and none is named 'currency'. Name the currency's column with currencyColumn=, or the currency with currency=. Other columns are then ignored.");
    }
    return Optional.empty();
  }

  /** From 0, or -1 if the file has no such column. */
  int position(Column column) {
    return positions.getOrDefault(column, -1);
  }

  String title(int position) {
    return cells.get(position);
  }

  /** The columns that have a name and are not read. */
  List<Integer> ignoredPositions() {
    return ignoredPositions;
  }

  List<String> ignored() {
    return ignoredPositions.stream().map(this::title).toList();
  }

  /** How many cells a row needs to reach every column that is read. */
  int reach() {
    return Collections.max(positions.values()) + 1;
  }

  /** Empty if the file or the row has no such cell. */
  String cell(List<String> row, Column column) {
    return cell(row, position(column));
  }

  String amount(List<String> row, Column column) {
    return Amounts.withLeadingMinus(cell(row, column));
  }

  static String cell(List<String> row, int position) {
    return position >= 0 && position < row.size() ? row.get(position) : "";
  }

  /** Whether the cells have an id and a number where an account has them. */
  boolean looksLikeAccount(List<String> row) {
    try {
      Ids.read(cell(row, Column.ID));
      return Amounts.isNumber(amount(row, Column.BALANCE));
    } catch (Refusal notAnAccount) {
      return false;
    }
  }

  /** An unquoted 1,234.00 makes two cells, and must not be read as 1. Nor may 120 cut to 12. */
  void checkWidth(List<String> row, int least) {
    if (row.size() < least) {
      throw Problem.IMPORT_REJECTED.because(
          "The row ends before its %s cell, so the file may be cut short. If that cell is meant to be empty, write the delimiter before it."
              .formatted(Refusal.quote(cells.get(least - 1))));
    }
    for (int i = 0; i < row.size(); i++) {
      // Surplus empty cells are harmless, unless another column could hide half of an amount.
      boolean harmless = ignoredPositions.isEmpty() && position(Column.CREDIT_LIMIT) < 0;
      if (i >= cells.size() && !(row.get(i).isEmpty() && harmless)) {
        String numbering = isRowNumber(row, 0) ? ROW_NUMBER_ADVICE : "";
        throw Problem.IMPORT_REJECTED.because(
            "The row has %d cells and the header has %d.%s"
                .formatted(row.size(), cells.size(), QUOTE_ADVICE + numbering));
      } else if (cell(cells, i).isEmpty() && !row.get(i).isEmpty() && !isRowNumber(row, i)) {
        throw Problem.IMPORT_REJECTED.because(
            "%s is in column %d, which has no name.%s"
                .formatted(Refusal.quote(row.get(i)), i + 1, i == 0 ? NAME_ADVICE : QUOTE_ADVICE));
      }
    }
  }

  /** pandas and R number the rows in a first column that has no name. */
  private static boolean isRowNumber(List<String> row, int position) {
    return position == 0 && isWholeNumber(row.get(0));
  }

  private static boolean isWholeNumber(String cell) {
    return !cell.isEmpty() && CharMatcher.inRange('0', '9').matchesAllOf(cell);
  }

  /** A line that is not CSV has no cells. */
  List<String> split(String line) {
    try (CSVParser parser = CSVParser.parse(line, format)) {
      return parser.stream().findFirst().map(row -> trimmed(row.toList())).orElse(List.of());
    } catch (IOException | UncheckedIOException notCsv) {
      return List.of();
    }
  }
}
