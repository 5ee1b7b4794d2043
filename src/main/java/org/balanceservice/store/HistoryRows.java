package org.balanceservice.store;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.repository.Repository;

/** Queries over history. */
interface HistoryRows extends Repository<HistoryRow, HistoryRow.Key> {
  List<HistoryRow> findByAccountIdAndVersionLessThanOrderByVersionDesc(
      String accountId, long before, Limit limit);
}
