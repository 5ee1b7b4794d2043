package org.balanceservice.ledger.accounts;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Refusal;
import org.balanceservice.cache.Source;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.Database;
import org.balanceservice.db.LoadLimit;
import org.balanceservice.db.Pool;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** Loads accounts for the read path. It uses plain JDBC, because JPA doubles the cost of a miss. */
@Component
final class AccountReader implements Source {
  private static final String QUERY = AccountRows.EXISTING + " union all " + AccountRows.DELETED;

  private final LoadLimit limit;
  private final Database database;

  AccountReader(LoadLimit limit, Database database) {
    this.limit = limit;
    this.database = database;
  }

  @Override
  public Function<String, Stored> load(long timeline, List<String> ids) {
    Map<String, Stored> found = new HashMap<>();
    Map<String, Refusal> unreadable = new HashMap<>();
    RowCallbackHandler keepLatest =
        row -> {
          String id = row.getString("id");
          try {
            Account account = AccountRows.of(new AccountId(id), row);
            // An account that was opened again still has its tombstone.
            if (account.exists() || !found.containsKey(id)) {
              found.put(
                  id, new Stored(account.version(), account.json(), row.getLong("log_position")));
            }
          } catch (Refusal cause) {
            unreadable.put(id, cause);
          }
        };
    Object array = ids.toArray(String[]::new);
    return limit.read(
        () -> {
          database.trip(Pool.LOADS, timeline).query(QUERY, keepLatest, array, array).run();
          return id -> {
            if (unreadable.containsKey(id)) {
              throw unreadable.get(id);
            }
            return found.getOrDefault(id, Stored.NEVER_EXISTED);
          };
        });
  }
}
