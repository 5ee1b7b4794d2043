package org.balanceservice.db;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;

/**
 * Rows in the order of their column {@code id}, from some id on.
 *
 * @param unreadable the ids of the rows that break the rules, and so are not among the items
 * @param next the id after which the next page starts, if there is one
 */
public record Page<T>(List<T> items, List<String> unreadable, @Nullable String next) {
  public static final int MAX_LIMIT = 1000;

  /**
   * Runs a query for one page.
   *
   * @param query is given one more than the limit, which tells whether a next page exists
   * @param item a {@link Refusal} from it costs only its row
   */
  public static <R, T> Page<T> of(
      int limit, Function<Limit, List<R>> query, Function<R, String> id, Function<R, T> item) {
    List<R> rows = query.apply(Limit.of(limit + 1));
    List<String> unreadable = new ArrayList<>();
    List<T> items =
        Damage.leftOut(Iterables.limit(rows, limit), item, row -> unreadable.add(id.apply(row)));
    return new Page<>(
        items, unreadable, rows.size() > limit ? id.apply(rows.get(limit - 1)) : null);
  }

  public static void checkLimit(int limit) {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw Problem.INVALID_PARAMETER.because("'limit' must be 1 to " + MAX_LIMIT + ".");
    }
  }

  /** PostgreSQL fails a query on a NUL, which would look like an outage. */
  public static String checkText(String parameter, String text) {
    if (text.indexOf(0) >= 0) {
      throw Problem.INVALID_PARAMETER.because("'" + parameter + "' can't have a NUL character.");
    }
    return text;
  }
}
