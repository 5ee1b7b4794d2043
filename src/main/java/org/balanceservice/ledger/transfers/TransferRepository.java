package org.balanceservice.ledger.transfers;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

  @Query(
      "select h from LegRow l join HistoryRow h on h.accountId = l.fromAccount and h.version = l.fromVersion where l.transferId = :id")
  List<HistoryRow> findPayersLines(String id);

  @Query(
      "select h from LegRow l join HistoryRow h on h.accountId = l.toAccount and h.version = l.toVersion where l.transferId = :id")
  List<HistoryRow> findPayeesLines(String id);

  default PastTransfer require(String id) {
    List<LegRow> legs = findLegs(id);
    if (legs.isEmpty()) {
      throw Problem.TRANSFER_NOT_FOUND.because("There is no transfer " + id + ".");
    }
    Set<HistoryRow> lines = new HashSet<>(findPayersLines(id));
    lines.addAll(findPayeesLines(id));
    return LegRow.toTransfer(legs, lines);
  }
}
