package org.balanceservice.write;

import com.google.common.collect.Maps;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Currency;
import org.balanceservice.account.Leg;
import org.balanceservice.account.Past.PastTransfer;
import org.jspecify.annotations.Nullable;

/** A transfer as clients see it, with its accounts as it left them. */
@Schema(name = "Transfer")
record TransferView(
    String transferId, List<LegView> legs, List<Account> balances, @Nullable String reference) {

  @Schema(name = "Leg")
  record LegView(String from, String to, BigDecimal amount, String currency) {}

  static TransferView of(String id, PastTransfer transfer) {
    List<Account> balances = transfer.balances();
    Map<AccountId, Account> accounts = Maps.uniqueIndex(balances, Account::id);
    List<LegView> legs = new ArrayList<>();
    for (Leg leg : transfer.legs()) {
      Currency currency =
          Objects.requireNonNull(accounts.get(leg.from())).requireFunds().currency();
      BigDecimal amount = leg.amount().setScale(currency.decimals());
      legs.add(new LegView(leg.from().value(), leg.to().value(), amount, currency.code()));
    }
    return new TransferView(id, legs, balances, transfer.memo().reference());
  }
}
