package org.balanceservice.history;

import jakarta.persistence.criteria.Predicate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/**
 * Filtered pages of an account's history, newest first. H2 walks an index backwards only if the
 * order names all of it, and otherwise sorts every version.
 */
@Transactional(readOnly = true)
interface HistoryRows
    extends Repository<HistoryRow, HistoryRow.Key>, JpaSpecificationExecutor<HistoryRow> {

  /** Only the lines whose properties have these values. */
  default List<HistoryLine> page(
      String id, long first, long last, Limit limit, Map<String, String> values) {
    // A transfer or a hold has few lines and an index of its own. The planner takes any account for
    // a small one and would walk all its lines instead, unless the query keeps the key from it.
    boolean few = values.containsKey("transferId") || values.containsKey("holdId");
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
    return findBy(matches, query -> query.sortBy(newestFirst).limit(limit.max()).all()).stream()
        .map(HistoryRow::toLine)
        .toList();
  }
}
