package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A leg as a caller asks for it: from an account, or from the funds that a hold reserves. */
public record LegRequest(
    @Nullable AccountId from, @Nullable String hold, AccountId to, BigDecimal amount) {
  public LegRequest {
    if ((from == null) == (hold == null)) {
      throw Problem.INVALID_BODY.because("Give either 'from' or 'hold'.");
    } else if (hold != null) {
      Hold.checkId(hold);
    }
  }

  /** No id has a {@code #}, so a hold never reads as an account. */
  String spelt() {
    return (hold == null ? from : "#" + hold) + " " + to + " " + Identity.spelt(amount);
  }
}
