package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One movement of a transfer. */
public record Leg(AccountId from, AccountId to, BigDecimal amount) {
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
}
