package org.balanceservice.ledger.accounts;

import java.time.Instant;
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

  @Query("from AccountRow where id > :after and id >= :first and id < :end order by id")
  List<AccountRow> findInRange(String after, String first, String end, Limit limit);

  /** The order is that of the index, in which every account has the time {@code epoch}. */
  @Query(
      """
      select a from MetadataRow m join AccountRow a on a.id = m.ownerId
      where m.content = :value and m.name = :key and m.ownerKind = 'account' and m.madeAt = :epoch
        and m.ownerId > :after and m.ownerId >= :first and m.ownerId < :end
      order by m.content, m.name, m.ownerKind, m.madeAt, m.ownerId""")
  List<AccountRow> findWithMetadata(
      String key, String value, Instant epoch, String after, String first, String end, Limit limit);

  @Query("select id from AccountRow where id > :after order by id")
  List<String> findIds(String after, Limit limit);

  @NativeQuery(
      "select count(*), max(id) from (select id from account where id > :after order by id limit :size) page")
  Span countPage(String after, int size);
}
