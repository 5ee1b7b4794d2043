package org.balanceservice.ledger.holds;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Objects;
import org.balanceservice.ledger.rules.Hold;
import org.balanceservice.ledger.rules.Money;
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
    @Schema(description = "What legs and the capture have taken") @Nullable BigDecimal captured,
    @Schema(description = "The account that the capture credited") @Nullable String to,
    @Schema(description = "What it still reserves") BigDecimal remaining) {

  static HoldView of(Hold hold) {
    BigDecimal taken =
        hold.captured() == null ? hold.drawn() : hold.drawn().add(hold.captured().amount());
    return new HoldView(
        hold.id(),
        hold.account().value(),
        hold.amount().amount(),
        hold.amount().currency().code(),
        hold.state().label(),
        hold.expiresAt(),
        hold.memo().reference(),
        taken.signum() == 0 ? null : taken,
        hold.to() == null ? null : hold.to().value(),
        new Money(
                hold.state() == Hold.State.OPEN ? hold.remaining() : BigDecimal.ZERO,
                hold.amount().currency())
            .amount());
  }

  static HoldView of(Receipt receipt) {
    return of(Objects.requireNonNull(receipt.hold()));
  }
}
