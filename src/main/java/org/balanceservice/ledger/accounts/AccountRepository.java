package org.balanceservice.ledger.accounts;

import java.util.List;
import org.balanceservice.ledger.tables.AccountRow;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Queries of accounts that the cache does not answer. Accounts change only through commands. */
@Transactional(readOnly = true)
interface AccountRepository extends Repository<AccountRow, String> {
  /** How many ids a page has, and the last of them. */
  record Span(long ids, @Nullable String last) {}

  @Query("from AccountRow where id > :after order by id")
  List<AccountRow> findAfter(String after, Limit limit);

  /** A range, since a plan for {@code like} can't use the key. */
  @Query("from AccountRow where id > :after and id >= :first and id < :end order by id")
  List<AccountRow> findInRange(String after, String first, String end, Limit limit);

  @Query("select id from AccountRow where id > :after order by id")
  List<String> findIds(String after, Limit limit);

  @NativeQuery(
      "select count(*), max(id) from (select id from account where id > :after order by id limit :size) page")
  Span countPage(String after, int size);
}
