package org.balanceservice.ledger.history;

import jakarta.persistence.criteria.Predicate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.balanceservice.ledger.tables.HistoryRow;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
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

  Optional<HistoryRow> findByAccountIdAndVersion(String id, long version);

  @Query("from HistoryRow where accountId = :id order by accountId desc, version desc")
  List<HistoryRow> findLatest(String id, Limit limit);

  @Query(
      "from HistoryRow where accountId = :id and version between :first and :last order by accountId, version")
  List<HistoryRow> findOldestFirst(String id, long first, long last, Limit limit);

  /** The lines that name one hold, of transfers that also drew on this one. */
  @Query(
      """
      select distinct h from LegRow l
      join HistoryRow h on h.accountId = l.fromAccount and h.version = l.fromVersion
      where l.holdId = :holdId and l.fromAccount || '' = :id and h.holdId || '' <> :holdId
        and l.fromVersion between :first and :last
        and (:reference is null or h.reference || '' = :reference)
        and (:actor is null or h.actor || '' = :actor)
      order by h.version desc""")
  List<HistoryRow> findOtherDraws(
      String id,
      String holdId,
      long first,
      long last,
      @Nullable String reference,
      @Nullable String actor,
      Limit limit);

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
    List<HistoryRow> rows =
        findBy(matches, query -> query.sortBy(newestFirst).limit(limit.max()).all());
    String holdId = values.get("holdId");
    if (holdId == null) {
      return rows;
    }
    List<HistoryRow> others =
        findOtherDraws(
            id, holdId, first, last, values.get("reference"), values.get("actor"), limit);
    return Stream.concat(rows.stream(), others.stream())
        .sorted(Comparator.comparingLong(row -> -row.version))
        .limit(limit.max())
        .toList();
  }
}
