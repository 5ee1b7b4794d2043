package org.balanceservice.store;

import com.google.common.collect.Lists;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.AccountSource;
import org.balanceservice.account.Balance;
import org.hibernate.Session;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Loads balances for the read path. */
@Component
final class AccountReader implements AccountSource {
  private final EntityManagerFactory entities;
  private final LoadLimit limit;
  private final JdbcTemplate jdbc;

  AccountReader(EntityManagerFactory entities, LoadLimit limit, Database database) {
    this.entities = entities;
    this.limit = limit;
    this.jdbc = database.jdbc(Pool.LOADS);
  }

  @Override
  public List<Balance> load(List<AccountId> ids) {
    return limit.read(
        () -> {
          Map<AccountId, Balance> found = existing(ids);
          found.putAll(
              Tombstones.absent(jdbc, ids.stream().filter(id -> !found.containsKey(id)).toList()));
          return ids.stream().map(id -> Objects.requireNonNull(found.get(id))).toList();
        });
  }

  /** One statement and no transaction, which would cost a second round trip. */
  private Map<AccountId, Balance> existing(List<AccountId> ids) {
    Map<AccountId, Balance> found = new HashMap<>();
    try (EntityManager manager = entities.createEntityManager()) {
      List<@Nullable AccountRow> rows =
          ids.size() == 1
              ? Collections.singletonList(manager.find(AccountRow.class, ids.get(0).value()))
              : manager
                  .unwrap(Session.class)
                  .findMultiple(AccountRow.class, Lists.transform(ids, AccountId::value));
      for (AccountRow row : rows) {
        if (row != null) {
          Balance balance = row.toBalance();
          found.put(balance.id(), balance);
        }
      }
    }
    return found;
  }
}
