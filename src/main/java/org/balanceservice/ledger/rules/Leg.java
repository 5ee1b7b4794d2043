package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One movement of a transfer.
 *
 * @param hold the hold of {@code from} whose funds it took, if any
 */
public record Leg(AccountId from, AccountId to, BigDecimal amount, @Nullable String hold) {
  /** So that legs compare by value. */
  public Leg {
    amount = amount.stripTrailingZeros();
  }

  /** The distinct accounts of some legs, in the order in which they are first named. */
  static List<AccountId> accounts(List<Leg> legs) {
    Set<AccountId> named = new LinkedHashSet<>();
    for (Leg leg : legs) {
      named.add(leg.from);
      named.add(leg.to);
    }
    return List.copyOf(named);
  }

  LegRequest asRequested() {
    return new LegRequest(hold == null ? from : null, hold, to, amount);
  }
}
