package org.balanceservice.ledger.holds;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Duration;
import org.balanceservice.api.Sender;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Hold;
import org.jspecify.annotations.Nullable;

/** What a caller says of a hold, alone or in a batch. */
public record NewHold(
    String accountId,
    BigDecimal amount,
    @Schema(description = "7 days by default") @Nullable Long expiresInSeconds,
    @Nullable String reference) {
  public Command command(String id, Sender sender) {
    Duration life =
        expiresInSeconds == null ? Hold.DEFAULT_LIFE : Duration.ofSeconds(expiresInSeconds);
    return new Command.PlaceHold(
        id, new AccountId(accountId), amount, life, sender.memo(reference));
  }
}
