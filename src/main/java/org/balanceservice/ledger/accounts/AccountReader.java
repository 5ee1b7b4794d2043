package org.balanceservice.ledger.accounts;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.balanceservice.cache.Source;
import org.balanceservice.cache.Source.Stored;
import org.balanceservice.db.Database;
import org.balanceservice.db.LoadLimit;
import org.balanceservice.db.Pool;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.tables.AccountRow;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** Loads accounts for the read path. It uses plain JDBC, because JPA doubles the cost of a miss. */
@Component
record AccountReader(LoadLimit limit, Database database) implements Source {
  private static final String QUERY = AccountRow.EXISTING + " union all " + AccountRow.DELETED;

  @Override
  public Function<String, Stored> load(long timeline, List<String> ids) {
    Map<String, Stored> found = new HashMap<>();
    Map<String, Refusal> unreadable = new HashMap<>();
    RowCallbackHandler keepLatest =
        columns -> {
          AccountRow row = new AccountRow(columns);
          try {
            // An account that was opened again still has its tombstone.
            if (row.funds != null || !found.containsKey(row.id)) {
              found.put(row.id, new Stored(row.version, row.toAccount().json(), row.logPosition));
            }
          } catch (Refusal cause) {
            unreadable.put(row.id, cause);
          }
        };
    Object array = ids.toArray(String[]::new);
    limit.load(database.trip(Pool.LOADS, timeline).query(QUERY, keepLatest, array, array));
    return id -> {
      if (unreadable.containsKey(id)) {
        throw unreadable.get(id);
      }
      return found.getOrDefault(id, Stored.NEVER_EXISTED);
    };
  }
}
