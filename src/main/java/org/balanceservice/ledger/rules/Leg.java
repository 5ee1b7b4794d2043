package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** One movement of a transfer. */
public record Leg(AccountId from, AccountId to, BigDecimal amount) {
  /** So that legs compare by value. */
  public Leg {
    amount = amount.stripTrailingZeros();
  }

  /** The distinct accounts of some legs, in the order in which they are first named. */
  static List<AccountId> accounts(List<Leg> legs) {
    return legs.stream().flatMap(leg -> Stream.of(leg.from, leg.to)).distinct().toList();
  }
}
