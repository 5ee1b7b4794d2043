package org.balanceservice.ledger.transfers;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Money;
import org.balanceservice.ledger.rules.PastTransfer;
import org.balanceservice.ledger.rules.Reversals;
import org.jspecify.annotations.Nullable;

/** A transfer as clients see it, with its accounts as it left them. */
@Schema(name = "Transfer")
public record TransferView(
    String transferId,
    List<LegView> legs,
    List<Account> balances,
    @Nullable String reference,
    Instant time,
    @Nullable String actor,
    @Schema(description = "The transfer that this one sends back") @Nullable String reverses) {
  @Schema(name = "Leg")
  public record LegView(
      String from,
      String to,
      BigDecimal amount,
      String currency,
      @Schema(description = "The hold whose funds it took") @Nullable String hold,
      @Schema(description = "What reversals have sent back") BigDecimal reversed) {}

  static TransferView of(String id, PastTransfer transfer, Reversals reversals) {
    List<Account> balances = transfer.balances();
    List<BigDecimal> reversed = reversals.ofEachLeg(transfer);
    List<LegView> legs = new ArrayList<>();
    for (Leg leg : transfer.legs()) {
      Currency currency = transfer.currencyOf(leg);
      legs.add(
          new LegView(
              leg.from().value(),
              leg.to().value(),
              new Money(leg.amount(), currency).amount(),
              currency.code(),
              leg.hold(),
              new Money(reversed.get(legs.size()), currency).amount()));
    }
    Memo memo = transfer.memo();
    return new TransferView(
        id, legs, balances, memo.reference(), transfer.time(), memo.actor(), transfer.reverses());
  }
}
