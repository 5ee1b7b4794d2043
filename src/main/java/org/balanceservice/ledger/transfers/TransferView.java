package org.balanceservice.ledger.transfers;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.Past.PastTransfer;
import org.jspecify.annotations.Nullable;

/** A transfer as clients see it, with its accounts as it left them. */
@Schema(name = "Transfer")
record TransferView(
    String transferId, List<LegView> legs, List<Account> balances, @Nullable String reference) {

  @Schema(name = "Leg")
  record LegView(String from, String to, BigDecimal amount, String currency) {}

  static TransferView of(String id, PastTransfer transfer) {
    List<Account> balances = transfer.balances();

    List<LegView> legs = new ArrayList<>();
    for (Leg leg : transfer.legs()) {
      Currency currency = transfer.currencyOf(leg);
      BigDecimal amount = leg.amount().setScale(currency.decimals());
      legs.add(new LegView(leg.from().value(), leg.to().value(), amount, currency.code()));
    }
    return new TransferView(id, legs, balances, transfer.memo().reference());
  }
}
