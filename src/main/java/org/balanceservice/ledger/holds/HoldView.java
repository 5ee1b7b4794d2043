package org.balanceservice.ledger.holds;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Objects;
import org.balanceservice.ledger.rules.Hold;
import org.balanceservice.ledger.rules.Receipt;
import org.jspecify.annotations.Nullable;

/** A hold as clients see it. */
@Schema(name = "Hold")
record HoldView(
    String holdId,
    String accountId,
    BigDecimal amount,
    String currency,
    @Schema(allowableValues = {"open", "captured", "voided", "expired"}) String state,
    Instant expiresAt,
    @Nullable String reference,
    @Schema(description = "What the capture debited") @Nullable BigDecimal captured,
    @Schema(description = "The account that the capture credited") @Nullable String to) {

  static HoldView of(Hold hold) {
    return new HoldView(
        hold.id(),
        hold.account().value(),
        hold.amount().amount(),
        hold.amount().currency().code(),
        hold.state().label(),
        hold.expiresAt(),
        hold.memo().reference(),
        hold.captured() == null ? null : hold.captured().amount(),
        hold.to() == null ? null : hold.to().value());
  }

  static HoldView of(Receipt receipt) {
    return of(Objects.requireNonNull(receipt.hold()));
  }
}
