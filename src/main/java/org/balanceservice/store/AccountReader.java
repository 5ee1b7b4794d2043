package org.balanceservice.store;

import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.AccountSource;
import org.balanceservice.account.Balance;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Loads balances for the read path. It uses plain JDBC, because JPA doubles the cost of a miss. */
@Component
final class AccountReader implements AccountSource {
  private final LoadLimit limit;
  private final JdbcTemplate jdbc;

  AccountReader(LoadLimit limit, Database database) {
    this.limit = limit;
    this.jdbc = database.jdbc(Pool.LOADS);
  }

  @Override
  public List<Balance> load(List<AccountId> ids) {
    return limit.read(
        () -> {
          Map<AccountId, Balance> found = new HashMap<>();
          jdbc.query(
                  "select id, version, balance, currency from account where id = any(?)",
                  Sql.ACCOUNT,
                  Sql.ids(ids))
              .forEach(balance -> found.put(balance.id(), balance));
          if (found.size() < ids.size()) {
            found.putAll(
                Tombstones.absent(
                    jdbc, ids.stream().filter(id -> !found.containsKey(id)).toList()));
          }
          return List.copyOf(Lists.transform(ids, id -> Objects.requireNonNull(found.get(id))));
        });
  }
}
