package org.balanceservice.ledger.transfers;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.balanceservice.api.Sender;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.LegRequest;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;

/** What a caller says of a transfer, alone or in a batch. */
public record NewTransfer(
    @Schema(description = "A reversal without them sends back all that remains")
        @Nullable List<NewLeg> legs,
    @Schema(description = "The transfer to send back") @Nullable String reverses,
    @Nullable String reference,
    @Nullable Map<String, String> metadata) {
  @Schema(name = "NewLeg")
  public record NewLeg(
      @Nullable String from,
      @Schema(description = "In place of 'from': the hold whose funds to take")
          @Nullable String hold,
      String to,
      BigDecimal amount) {}

  public Command.Transfer command(String id, Sender sender) {
    return new Command.Transfer(
        id,
        legs == null ? null : requests(legs),
        reverses,
        sender.memo(reference),
        Metadata.of(metadata));
  }

  private static List<LegRequest> requests(List<NewLeg> legs) {
    List<LegRequest> valid = new ArrayList<>(legs.size());
    for (NewLeg leg : legs) {
      try {
        AccountId from = leg.from == null ? null : new AccountId(leg.from);
        valid.add(new LegRequest(from, leg.hold, new AccountId(leg.to), leg.amount));
      } catch (Refusal refusal) {
        throw refusal.about("Leg " + (valid.size() + 1)).atLeg(valid.size() + 1);
      }
    }
    return valid;
  }
}
