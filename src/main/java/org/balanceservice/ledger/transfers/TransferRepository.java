package org.balanceservice.ledger.transfers;

import java.util.List;
import org.balanceservice.ledger.rules.Past.PastTransfer;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.tables.HistoryRow;
import org.balanceservice.ledger.tables.LegRow;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stored transfers. They never change. */
@Transactional(readOnly = true)
interface TransferRepository extends Repository<LegRow, LegRow.Key> {
  @Query("from LegRow where transferId = :id order by leg")
  List<LegRow> findLegs(String id);

  @Query("from HistoryRow where transferId = :id")
  List<HistoryRow> findLines(String id);

  default PastTransfer require(String id) {
    List<LegRow> legs = findLegs(id);
    if (legs.isEmpty()) {
      throw Problem.TRANSFER_NOT_FOUND.because("There is no transfer " + id + ".");
    }
    return LegRow.toTransfer(legs, findLines(id));
  }
}
