package org.balanceservice.store;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.springframework.jdbc.core.JdbcTemplate;

/** The versions at which accounts were deleted, so that no version repeats. */
final class Tombstones {
  private Tombstones() {}

  /**
   * The states of ids that were just seen not to exist. If one was created and deleted since, it
   * gets that later deletion, which is as true.
   */
  static Map<AccountId, Balance> absent(JdbcTemplate jdbc, List<AccountId> ids) {
    Map<AccountId, Balance> states = new HashMap<>();
    if (!ids.isEmpty()) {
      ids.forEach(id -> states.put(id, Balance.absent(id, 0)));
      jdbc.query(
              "select id, version from tombstone where id = any(?)",
              (row, n) -> Balance.absent(new AccountId(row.getString(1)), row.getLong(2)),
              Sql.ids(ids))
          .forEach(state -> states.put(state.id(), state));
    }
    return states;
  }

  static void record(JdbcTemplate jdbc, Balance deleted) {
    String id = deleted.id().value();
    if (jdbc.update("update tombstone set version = ? where id = ?", deleted.version(), id) == 0) {
      jdbc.update("insert into tombstone (id, version) values (?, ?)", id, deleted.version());
    }
  }
}
