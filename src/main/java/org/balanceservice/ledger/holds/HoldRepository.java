package org.balanceservice.ledger.holds;

import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import org.balanceservice.db.Page;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Hold;
import org.balanceservice.ledger.tables.HoldRow;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stored holds. H2 uses an index for an order only if that order begins as the index does. */
@Transactional(readOnly = true)
interface HoldRepository extends Repository<HoldRow, String> {
  Optional<HoldRow> findById(String id);

  @Query(
      "from HoldRow where accountId = :account and state = 'open' and id > :after order by accountId, state, id")
  List<HoldRow> findOpen(String account, String after, Limit limit);

  /** The holds whose time has come, from just after the given one. */
  @Query(
      """
      from HoldRow where state = 'open' and expiresAt >= :time and expiresAt <= offset datetime
        and (expiresAt > :time or id > :id)
      order by state, expiresAt, id""")
  List<HoldRow> findDue(OffsetDateTime time, String id, Limit limit);

  @Query("select count(*) from AccountRow where id = :id")
  int countAccounts(String id);

  /** Refuses an account that does not exist. */
  default Page<Hold> openPage(AccountId account, String after, int limit) {
    var page =
        Page.of(
            limit, rows -> findOpen(account.value(), after, rows), row -> row.id, HoldRow::toHold);
    if (page.items().isEmpty() && countAccounts(account.value()) == 0) {
      throw account.notFound();
    }
    return page;
  }
}
