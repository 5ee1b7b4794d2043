package org.balanceservice.ledger.transfers;

import com.google.common.collect.Multimaps;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.PastTransfer;
import org.balanceservice.ledger.tables.HistoryRow;
import org.balanceservice.ledger.tables.LegRow;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stored transfers. They never change, but later ones may reverse them. */
@Transactional(readOnly = true)
public interface TransferRepository extends Repository<LegRow, LegRow.Key> {
  /** Only a damaged transfer lacks a line. */
  record LegWithLines(LegRow leg, @Nullable HistoryRow payer, @Nullable HistoryRow payee) {}

  @Query(
      """
      select l, payer, payee from LegRow l
      left join HistoryRow payer on payer.accountId = l.fromAccount and payer.version = l.fromVersion
      left join HistoryRow payee on payee.accountId = l.toAccount and payee.version = l.toVersion
      where l.transferId in :ids order by l.transferId, l.leg""")
  List<LegWithLines> findLegs(List<String> ids);

  @Query(
      """
      select reverses, fromAccount, toAccount, sum(amount) from LegRow
      where reverses in :ids group by reverses, fromAccount, toAccount""")
  List<LegRow.SentBack> sumReversals(List<String> ids);

  /**
   * Reads these transfers, and decodes each when asked. One that is missing or damaged is refused.
   */
  default Function<String, TransferView> read(List<String> ids) {
    var legs = Multimaps.index(findLegs(ids), row -> row.leg.transferId);
    var sentBack = Multimaps.index(sumReversals(ids), LegRow.SentBack::reverses);
    return id ->
        TransferView.of(id, decode(id, legs.get(id)), LegRow.toReversals(id, sentBack.get(id)));
  }

  private static PastTransfer decode(String id, List<LegWithLines> legs) {
    if (legs.isEmpty()) {
      throw PastTransfer.notFound(id);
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
