package org.balanceservice.ledger.transfers;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.api.Sender;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;

/** What a caller says of a transfer, alone or in a batch. */
public record NewTransfer(List<NewLeg> legs, @Nullable String reference) {
  @Schema(name = "NewLeg")
  public record NewLeg(String from, String to, BigDecimal amount) {}

  public Command.Transfer command(String id, Sender sender) {
    List<Leg> valid = new ArrayList<>(legs.size());
    for (NewLeg leg : legs) {
      try {
        valid.add(new Leg(new AccountId(leg.from), new AccountId(leg.to), leg.amount));
      } catch (Refusal refusal) {
        throw refusal.about("Leg " + (valid.size() + 1)).atLeg(valid.size() + 1);
      }
    }
    return new Command.Transfer(id, valid, sender.memo(reference));
  }
}
