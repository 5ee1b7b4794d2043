package org.balanceservice.ledger.bulk;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * Finds a currency column among the ignored ones, by what it holds. One cell can't tell, since Bob
 * and Ron are names as well as currency codes, so every row is surveyed before any is checked.
 */
final class IgnoredCurrencies {
  private static final Pattern LIKE_A_CODE = Pattern.compile("[A-Z]{3}");

  /** What the survey has seen of one ignored column. */
  private static final class Tally {
    final int position;
    long filled;
    long codes;
    boolean hasFileCurrency;

    Tally(int position) {
      this.position = position;
    }

    boolean holdsCurrencies() {
      return hasFileCurrency || 2 * codes > filled;
    }
  }

  private final Header header;
  private final Set<String> currencies;
  private final @Nullable String fileCurrency;
  private final List<Tally> columns;

  IgnoredCurrencies(Header header, Set<String> currencies, @Nullable String fileCurrency) {
    this.header = header;
    this.currencies = currencies;
    this.fileCurrency = fileCurrency;
    this.columns = header.ignoredPositions().stream().map(Tally::new).toList();
  }

  void survey(List<String> cells) {
    for (Tally column : columns) {
      String cell = Header.cell(cells, column.position);
      String code = Ascii.toUpperCase(cell);
      column.filled += cell.isEmpty() ? 0 : 1;
      // A name has a capital and small letters, and a code has only one or the other.
      if (currencies.contains(code)
          && (cell.equals(code) || cell.equals(Ascii.toLowerCase(cell)))) {
        column.codes++;
      }
      column.hasFileCurrency |= code.equals(fileCurrency);
    }
  }

  /** Refuses a row that names no currency of its own, and has another one in such a column. */
  void check(List<String> cells) {
    if (!header.cell(cells, Column.CURRENCY).isEmpty()) {
      return;
    }
    for (Tally column : columns) {
      String cell = Header.cell(cells, column.position);
      String code = Ascii.toUpperCase(cell);
      if (column.holdsCurrencies()
          && !code.equals(fileCurrency)
          && (currencies.contains(code) || LIKE_A_CODE.matcher(cell).matches())) {
        throw Problem.IMPORT_REJECTED.because(
            "The column %s is ignored, but holds the currency %s%s. If that is the account's currency, name the column with currencyColumn=. If not, remove the column."
                .formatted(
                    Refusal.quote(header.title(column.position)),
                    Refusal.quote(cell),
                    fileCurrency == null ? "" : ", and this row would be in " + fileCurrency));
      }
    }
  }
}
