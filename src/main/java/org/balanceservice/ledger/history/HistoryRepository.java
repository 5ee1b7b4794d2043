package org.balanceservice.ledger.history;

import jakarta.persistence.criteria.Predicate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.balanceservice.ledger.tables.HistoryRow;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/**
 * Lines of an account's history. H2 walks an index backwards only if the order names all of it, and
 * otherwise sorts every version.
 */
@Transactional(readOnly = true)
interface HistoryRepository
    extends Repository<HistoryRow, HistoryRow.Key>, JpaSpecificationExecutor<HistoryRow> {

  /** The accounts of one currency. */
  record Sum(
      String currency,
      long accounts,
      BigDecimal balance,
      BigDecimal held,
      @Nullable Integer decimals) {}

  @NativeQuery(
      """
      select t.*, (select decimals from currency where code = t.currency) as decimals
      from (select currency, count(*) as accounts, sum(balance) as balance, sum(held) as held
            from account group by currency) t""")
  List<Sum> sumAccounts();

  Optional<HistoryRow> findByAccountIdAndVersion(String id, long version);

  @Query("from HistoryRow where accountId = :id order by accountId desc, version desc")
  List<HistoryRow> findLatest(String id, Limit limit);

  @Query(
      "from HistoryRow where accountId = :id and version between :first and :last order by accountId, version")
  List<HistoryRow> findOldestFirst(String id, long first, long last, Limit limit);

  /** A transfer has one line on each of its accounts. */
  @Query(
      "select max(case when fromAccount = :id then fromVersion when toAccount = :id then toVersion end) from LegRow where transferId = :transferId")
  Optional<Long> findVersionInTransfer(String id, String transferId);

  /** Newest first, and only the lines whose properties have these values. */
  default List<HistoryRow> findMatching(
      String id, long first, long last, Limit limit, Map<String, String> values) {
    // A hold has few lines and an index of its own. The planner takes any account for
    // a small one and would walk all its lines instead, unless the query keeps the key from it.
    boolean few = values.containsKey("holdId");
    Specification<HistoryRow> matches =
        (row, query, is) -> {
          List<Predicate> all = new ArrayList<>();
          all.add(is.equal(few ? is.concat(row.get("accountId"), "") : row.get("accountId"), id));
          all.add(is.between(row.get("version"), first, last));
          values.forEach((property, value) -> all.add(is.equal(row.get(property), value)));
          return is.and(all);
        };
    Sort index =
        values.containsKey("reference")
            ? Sort.by("accountId", "reference", "version")
            : Sort.by("accountId", "version");
    Sort newestFirst = (few ? Sort.by("version") : index).descending();
    return findBy(matches, query -> query.sortBy(newestFirst).limit(limit.max()).all());
  }
}
