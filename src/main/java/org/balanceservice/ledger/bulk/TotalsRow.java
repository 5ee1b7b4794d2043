package org.balanceservice.ledger.bulk;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds a spreadsheet's last row of totals in any language: it sums the others, and is unlike them.
 * Neither alone will do, since 1, 2 and 3 are ordinary balances.
 */
final class TotalsRow {
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  private final Map<String, BigDecimal> sumByCurrency = new HashMap<>();
  private final BitSet sometimesEmpty = new BitSet();
  private long others;
  private boolean anyWord;
  private boolean anyCapitalized;
  private int width;
  private @Nullable Row last;
  private List<String> lastCells = List.of();

  /** Takes the rows in the order of the file. */
  void add(Row row, List<String> cells) {
    if (last != null) {
      width = others++ == 0 ? lastCells.size() : width;
      sumByCurrency.merge(currency(last), last.balance(), BigDecimal::add);
      anyWord |= isWord(last);
      anyCapitalized |= isCapitalized(last);
      sometimesEmpty.or(emptyCells());
    }
    last = row;
    lastCells = cells;
  }

  /** Once all rows are added: the line of the totals, or 0. */
  long line() {
    if (last == null || last.balance().signum() == 0) {
      return 0;
    }
    BigDecimal all = sumByCurrency.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    boolean sums =
        last.balance().compareTo(all) == 0
            || last.balance().compareTo(sumByCurrency.getOrDefault(currency(last), all)) == 0;
    BitSet gaps = emptyCells();
    gaps.andNot(sometimesEmpty);
    boolean label = isWord(last) && (!anyWord || (isCapitalized(last) && !anyCapitalized));
    // Two equal balances are common, so a single other row takes both signs.
    boolean unlike = others > 1 ? label || !gaps.isEmpty() : label && !gaps.isEmpty();
    return sums && unlike ? last.line() : 0;
  }

  private BitSet emptyCells() {
    BitSet empty = new BitSet();
    for (int i = 0; i < width; i++) {
      empty.set(i, Header.cell(lastCells, i).isEmpty());
    }
    return empty;
  }

  private static String currency(Row row) {
    return Objects.requireNonNullElse(row.currency(), "");
  }

  private static boolean isWord(Row row) {
    return DIGIT.matchesNoneOf(row.id().value());
  }

  private static boolean isCapitalized(Row row) {
    return Character.isUpperCase(row.id().value().charAt(0));
  }
}
