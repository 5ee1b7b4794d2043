package org.balanceservice.ledger.bulk;

import com.google.common.base.Strings;
import java.nio.charset.Charset;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What the caller says about a file.
 *
 * @param titles the file's own names for columns
 * @param currency that of the rows that name none
 * @param exact whether amounts in scientific notation have all their digits
 */
record Layout(
    Charset charset,
    Map<Column, String> titles,
    @Nullable String currency,
    @Nullable DecimalMark decimalMark,
    boolean exact) {

  Layout {
    Set<String> names = new HashSet<>();
    for (Column column : Column.values()) {
      String title = titles.getOrDefault(column, column.title);
      if (!names.add(Header.name(title))) {
        throw Problem.INVALID_PARAMETER.because(
            "The column " + Refusal.quote(title) + " can't be read as two things.");
      }
    }
  }

  /** A blank name, as from an empty field of a form, leaves the usual one. */
  static Map<Column, String> titles(
      @Nullable String id, @Nullable String balance, @Nullable String currency) {
    Map<Column, String> titles = new EnumMap<>(Column.class);
    titles.put(Column.ID, Strings.nullToEmpty(id));
    titles.put(Column.BALANCE, Strings.nullToEmpty(balance));
    titles.put(Column.CURRENCY, Strings.nullToEmpty(currency));
    titles.values().removeIf(String::isBlank);
    return titles;
  }

  String title(Column column) {
    return titles.getOrDefault(column, column.title);
  }
}
