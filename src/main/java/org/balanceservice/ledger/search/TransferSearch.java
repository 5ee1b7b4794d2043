package org.balanceservice.ledger.search;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.db.Damage;
import org.balanceservice.db.Page;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.transfers.TransferRepository;
import org.balanceservice.ledger.transfers.TransferView;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Finds one page of transfers, at a bounded cost. With several filters, it lists some transfers by
 * the one that the fewest pass, and tests those against the others.
 */
@Component
class TransferSearch {
  /** A page looks at no more transfers than this, however few of them pass. */
  private static final int MOST_CANDIDATES = 2_000;

  /** A page ends with the transfer that takes it to so many legs, which bounds its heap. */
  private static final int MOST_LEGS = 2_000;

  private record Candidates(Filter listedBy, List<String> ids) {}

  private final TransferIndexes indexes;
  private final TransferRepository transfers;
  private final JdbcClient sql;

  TransferSearch(TransferIndexes indexes, TransferRepository transfers, JdbcClient sql) {
    this.indexes = indexes;
    this.transfers = transfers;
    this.sql = sql;
  }

  static Refusal badCursor() {
    return Problem.INVALID_PARAMETER.because(
        "'after' must be the 'next' of an earlier page of the same search.");
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  Page<TransferView> page(Criteria criteria, String cursor, int limit) {
    int wanted = criteria.filters().size() == 1 ? limit + 1 : MOST_CANDIDATES;
    Candidates candidates = candidates(criteria, cursor, wanted);
    Map<String, Integer> legCounts = legsOfMatches(criteria, candidates.ids);

    List<String> matches = candidates.ids.stream().filter(legCounts::containsKey).toList();
    List<String> taken = new ArrayList<>();
    for (int legs = 0; taken.size() < Math.min(limit, matches.size()) && legs < MOST_LEGS; ) {
      String id = matches.get(taken.size());
      taken.add(id);
      legs += Objects.requireNonNull(legCounts.get(id));
    }
    boolean full = taken.size() < matches.size();
    String next =
        full || candidates.ids.size() == wanted
            ? cursorOf(candidates.listedBy) + Iterables.getLast(full ? taken : candidates.ids)
            : null;

    List<String> unreadable = new ArrayList<>();
    List<TransferView> views =
        taken.isEmpty() ? List.of() : Damage.leftOut(taken, transfers.read(taken), unreadable::add);
    return new Page<>(views, unreadable, next);
  }

  /** Two lists may differ in the order of transfers of one time, so later pages keep to one. */
  private Candidates candidates(Criteria criteria, String cursor, int wanted) {
    return criteria.filters().stream()
        .filter(filter -> cursor.isEmpty() || cursor.startsWith(cursorOf(filter)))
        .map(
            filter -> {
              String after = cursor.isEmpty() ? null : cursor.substring(cursorOf(filter).length());
              return new Candidates(filter, indexes.list(filter, criteria, after, wanted));
            })
        .min(Comparator.comparing(candidates -> candidates.ids.size()))
        .orElseThrow(TransferSearch::badCursor);
  }

  /** A cursor is this, and then the id of the last transfer that its page has dealt with. */
  private static String cursorOf(Filter filter) {
    return filter.name().toLowerCase(Locale.ROOT) + ".";
  }

  /** The number of legs of each transfer that passes every filter. */
  private Map<String, Integer> legsOfMatches(Criteria criteria, List<String> ids) {
    Map<String, Integer> counts = new HashMap<>();
    RowCallbackHandler each = row -> counts.put(row.getString(1), row.getInt(2));
    sql.sql(
            "select c.id, (select count(*) from transfer_leg where transfer_id = c.id)"
                + " from unnest(cast(:ids as varchar array)) c(id) where "
                + String.join(" and ", Lists.transform(criteria.filters(), filter -> filter.test)))
        .params(criteria.parameters())
        .param("ids", ids.toArray(String[]::new))
        .query(each);
    return counts;
  }
}
