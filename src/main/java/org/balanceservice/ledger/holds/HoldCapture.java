package org.balanceservice.ledger.holds;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import org.balanceservice.api.Sender;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.jspecify.annotations.Nullable;

/** What a caller says of a capture, alone or in a batch. */
public record HoldCapture(
    @Schema(description = "All that remains by default") @Nullable BigDecimal amount,
    @Schema(description = "The account to credit, if any") @Nullable String to,
    @Nullable String reference) {
  public Command.Capture command(String id, Sender sender) {
    return new Command.Capture(
        id, amount, to == null ? null : new AccountId(to), sender.memo(reference));
  }
}
