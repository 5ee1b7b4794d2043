package org.balanceservice.ledger.transfers;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.Past.PastTransfer;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.tables.HistoryRow;
import org.balanceservice.ledger.tables.LegRow;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stored transfers. They never change. */
@Transactional(readOnly = true)
interface TransferRepository extends Repository<LegRow, LegRow.Key> {
  /** Only a damaged transfer lacks a line. */
  record LegWithLines(LegRow leg, @Nullable HistoryRow payer, @Nullable HistoryRow payee) {}

  @Query(
      """
      select l, payer, payee from LegRow l
      left join HistoryRow payer on payer.accountId = l.fromAccount and payer.version = l.fromVersion
      left join HistoryRow payee on payee.accountId = l.toAccount and payee.version = l.toVersion
      where l.transferId = :id order by l.leg""")
  List<LegWithLines> findLegs(String id);

  default PastTransfer require(String id) {
    List<LegWithLines> legs = findLegs(id);
    if (legs.isEmpty()) {
      throw Problem.TRANSFER_NOT_FOUND.because("There is no transfer " + id + ".");
    }
    return LegRow.toTransfer(
        legs.stream().map(LegWithLines::leg).toList(),
        legs.stream()
            .flatMap(leg -> Stream.of(leg.payer, leg.payee))
            .filter(Objects::nonNull)
            .distinct()
            .toList());
  }
}
