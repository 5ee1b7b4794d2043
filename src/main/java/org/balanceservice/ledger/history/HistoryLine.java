package org.balanceservice.ledger.history;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.balanceservice.db.StoredFunds;
import org.balanceservice.ledger.tables.HistoryRow;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One change of an account: the amount that it moved, and the state that it left. */
@Schema(name = "Change")
public record HistoryLine(
    long version,
    String kind,
    String amount,
    String balance,
    String currency,
    @Nullable String reference,
    @Nullable String idempotencyKey,
    Instant time,
    @Nullable String actor,
    @Nullable String transferId,
    @Nullable String holdId,
    String held,
    String creditLimit,
    boolean frozen) {

  /** It refuses no row, so a damaged line hides no other. */
  static HistoryLine of(HistoryRow row) {
    StoredFunds funds = row.funds;
    return new HistoryLine(
        row.version,
        row.kind,
        StoredAmount.text(row.amount, funds.decimals),
        StoredAmount.text(funds.balance, funds.decimals),
        funds.currency,
        row.reference,
        row.idempotencyKey,
        row.changedAt.toInstant(),
        row.actor,
        row.transferId,
        row.holdId,
        StoredAmount.text(funds.held, funds.decimals),
        StoredAmount.text(funds.creditLimit, funds.decimals),
        funds.frozen);
  }

  /** The row as history shows it, and its {@code accountId}. */
  public static String jsonWithAccountId(HistoryRow row) {
    JsonMapper json = JsonMapper.shared();
    ObjectNode line = json.valueToTree(of(row));
    return json.writeValueAsString(
        json.createObjectNode().put("accountId", row.accountId).setAll(line));
  }
}
