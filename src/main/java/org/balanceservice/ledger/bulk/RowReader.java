package org.balanceservice.ledger.bulk;

import static org.balanceservice.ledger.bulk.Column.BALANCE;
import static org.balanceservice.ledger.bulk.Column.CREDIT_LIMIT;
import static org.balanceservice.ledger.bulk.Column.CURRENCY;
import static org.balanceservice.ledger.bulk.Column.FROZEN;
import static org.balanceservice.ledger.bulk.Column.ID;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Gives cells their meaning. What one row leaves open, the rest of the file may settle, so all rows
 * are surveyed before any is read.
 */
final class RowReader {
  private static final List<Column> AMOUNTS = List.of(BALANCE, CREDIT_LIMIT);

  private final Header header;
  private final Amounts amounts;
  private final Set<String> currencies;
  private final @Nullable String fileCurrency;
  private final IgnoredCurrencies ignoredCurrencies;
  private final boolean exact;

  /** Amounts whose next column is seen to hold numbers of its own. */
  private final Set<Column> besideNumbers = EnumSet.noneOf(Column.class);

  private long rows;
  private long floatIds;
  private int widest;

  RowReader(Header header, Layout layout, Set<String> currencies) {
    this.header = header;
    this.amounts = new Amounts(header.delimiter, layout.decimalMark());
    this.currencies = currencies;
    this.fileCurrency = layout.currency();
    this.ignoredCurrencies = new IgnoredCurrencies(header, currencies, fileCurrency);
    this.exact = layout.exact();
  }

  void survey(List<String> cells) {
    rows++;
    widest = Math.max(widest, cells.size());
    floatIds += Ids.isFloat(header.cell(cells, ID)) ? 1 : 0;
    ignoredCurrencies.survey(cells);
    for (Column column : AMOUNTS) {
      String amount = header.amount(cells, column);
      if (!amount.isEmpty()) {
        amounts.survey(amount);
        String next = next(cells, column);
        if (Amounts.isNumber(next) && !Amounts.couldBeOne(amount, next)) {
          besideNumbers.add(column);
        }
      }
    }
  }

  long rows() {
    return rows;
  }

  /** What a row asks for, or a {@link Refusal}. */
  Row read(long line, List<String> cells) {
    checkNoRowInsideQuotes(cells);
    header.checkWidth(cells, leastWidth());
    AMOUNTS.forEach(column -> checkNotSplit(cells, column));
    ignoredCurrencies.check(cells);
    String id = header.cell(cells, ID);
    String balance = header.amount(cells, BALANCE);
    String limit = header.amount(cells, CREDIT_LIMIT);
    Row row =
        new Row(
            id(id),
            line,
            amounts.read(balance),
            currency(header.cell(cells, CURRENCY)),
            limit.isEmpty() ? null : amounts.read(limit),
            frozen(header.cell(cells, FROZEN)),
            Stream.of(balance, limit).filter(amounts::assumesPoint).findFirst().orElse(null),
            exact ? null : leastPrecise(balance, limit),
            Ids.isMarkedAsText(id));
    // What the command itself refuses is a fault of this line too.
    row.command(Memo.NONE);
    return row;
  }

  private AccountId id(String cell) {
    if (floatIds == rows) {
      throw Problem.INVALID_ACCOUNT_ID.because(
          Refusal.quote(cell)
              + " looks like a whole number that was written with a decimal, as every id in the file does. Write the ids as text. If it really is the id, put an apostrophe before it.");
    }
    return Ids.read(cell);
  }

  private static @Nullable String leastPrecise(String... amounts) {
    return Stream.of(amounts)
        .filter(Amounts::mayBeRounded)
        .min(Comparator.comparingInt(Amounts::decimalsShown))
        .orElse(null);
  }

  /** If every row of several leaves out the last columns, that is a habit and not a cut. */
  private int leastWidth() {
    return rows > 1 ? Math.min(header.reach(), widest) : header.reach();
  }

  /**
   * Some programs write quotes as they are. A note that starts with one then swallows the rows down
   * to the next. Unlike a real note of several lines, more than one of those lines is an account.
   */
  private void checkNoRowInsideQuotes(List<String> cells) {
    if (cells.stream().noneMatch(cell -> cell.contains("\n") || cell.contains("\r"))) {
      return;
    }
    Splitter splitter = Splitter.on(header.delimiter).trimResults();
    long accounts =
        String.join(String.valueOf(header.delimiter), cells)
            .lines()
            .map(splitter::splitToList)
            .filter(line -> line.size() >= leastWidth() && header.looksLikeAccount(line))
            .map(line -> Ascii.toUpperCase(header.cell(line, CURRENCY)))
            .filter(code -> code.isEmpty() || currencies.contains(code))
            .count();
    if (accounts > 1) {
      throw Problem.IMPORT_REJECTED.because(
          "A quote opens a cell that runs over %d lines that look like accounts. Remove the quote, or export the file with its cells quoted."
              .formatted(accounts));
    }
  }

  /**
   * In {@code s1,1,234.00,} the row is no wider than its header, since it lacks its last cell. A
   * currency further right, or an id in the last cell, shows that nothing has shifted.
   */
  private void checkNotSplit(List<String> cells, Column column) {
    int position = header.position(column);
    boolean aligned =
        (header.position(CURRENCY) > position && !header.cell(cells, CURRENCY).isEmpty())
            || header.position(ID) == cells.size() - 1;
    if (position < 0 || aligned || besideNumbers.contains(column)) {
      return;
    }
    String amount = header.amount(cells, column);
    String next = next(cells, column);
    // A balance of 100 beside a credit limit of 500 or a frozen of 0 is what those columns are for.
    boolean expected =
        (header.position(CREDIT_LIMIT) == position + 1 || header.position(FROZEN) == position + 1)
            && !next.contains(".");
    if (!expected && amounts.mayBeSplit(amount, next)) {
      throw Problem.IMPORT_REJECTED.because(
          "The amount %s may have been split at its comma. If so, put it in quotes. If not, write it with decimals, as in 100.00."
              .formatted(Refusal.quote(amount + "," + next)));
    }
  }

  private String next(List<String> cells, Column column) {
    return Header.cell(cells, header.position(column) + 1);
  }

  private @Nullable String currency(String cell) {
    String code = Ascii.toUpperCase(cell);
    if (code.isEmpty()) {
      return fileCurrency;
    } else if (!currencies.contains(code)) {
      throw Currency.unknown(cell);
    }
    return code;
  }

  private static @Nullable Boolean frozen(String cell) {
    return switch (Ascii.toLowerCase(cell)) {
      case "" -> null;
      case "true", "t", "yes", "y", "1" -> Boolean.TRUE;
      case "false", "f", "no", "n", "0" -> Boolean.FALSE;
      default ->
          throw Problem.IMPORT_REJECTED.because(
              "'frozen' must be true or false, not " + Refusal.quote(cell) + ".");
    };
  }
}
