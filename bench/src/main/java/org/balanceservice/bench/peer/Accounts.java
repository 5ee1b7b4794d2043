package org.balanceservice.bench.peer;

import static java.util.stream.Collectors.toMap;

import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

@Component
class Accounts {
  private final EntityManager entities;

  Accounts(EntityManager entities) {
    this.entities = entities;
  }

  /** Outside a transaction, this is one round trip. A repository's findById also commits. */
  @Nullable AccountView find(String id) {
    Account account = entities.find(Account.class, id);
    return account == null ? null : account.view();
  }

  Map<String, AccountView> findAll(Set<String> ids) {
    return entities
        .createQuery("from Account where id in :ids", Account.class)
        .setParameter("ids", ids)
        .getResultList()
        .stream()
        .map(Account::view)
        .collect(toMap(AccountView::accountId, view -> view));
  }

  /** Locks the row, since optimistic writers would keep failing on a busy account. */
  @Transactional
  AccountView set(String id, BigDecimal amount) {
    Account account = entities.find(Account.class, id, LockModeType.PESSIMISTIC_WRITE);
    if (account == null) {
      account = new Account(id);
      account.set(amount);
      entities.persist(account);
    } else {
      account.set(amount);
    }
    return account.view();
  }
}
