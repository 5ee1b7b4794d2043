package org.balanceservice.ledger.batches;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.Map;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.commit.AccountSink.Failed;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Receipt;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Subject;
import org.jspecify.annotations.Nullable;

/** What one operation would have been answered alone, without its account, transfer or hold. */
@Schema(name = "OperationResult")
@JsonInclude(JsonInclude.Include.NON_NULL)
record Outcome(
    int status,
    @Nullable String code,
    @Nullable String accountId,
    @Nullable Integer leg,
    @Nullable String available,
    @Nullable String detail,
    @Nullable Boolean replayed) {

  static Outcome of(Command command, Result result) {
    if (!(result instanceof Accepted accepted)) {
      return of(
          result instanceof Refused refused ? refused.refusal() : ((Failed) result).refusal());
    }
    Receipt receipt = accepted.receipt();
    Subject.Role role = command.subject().role();
    boolean creates =
        receipt.created() || role == Subject.Role.NEW_TRANSFER || role == Subject.Role.NEW_HOLD;
    return new Outcome(
        creates ? 201 : 200, null, null, null, null, null, receipt.replayed() ? true : null);
  }

  static Outcome of(Refusal refusal) {
    Map<String, Object> facts = refusal.facts();
    return new Outcome(
        refusal.status(),
        refusal.problem().code(),
        (String) facts.get("accountId"),
        (Integer) facts.get("leg"),
        (String) facts.get("available"),
        refusal.detail(),
        null);
  }
}
