package org.balanceservice.ledger.rules;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The state of an account that exists. Each amount has the currency's number of decimals.
 *
 * @param held the sum of the open holds
 */
public record Funds(
    Currency currency,
    BigDecimal balance,
    BigDecimal held,
    BigDecimal creditLimit,
    boolean frozen) {
  public Funds {
    balance = new Money(balance, currency).amount();
    held = new Money(held, currency).amount();
    creditLimit = new Money(creditLimit, currency).amount();
  }

  /** With no holds and no credit, and not frozen. */
  public static Funds of(Currency currency, BigDecimal balance) {
    return new Funds(currency, balance, BigDecimal.ZERO, BigDecimal.ZERO, false);
  }

  public BigDecimal available() {
    return balance.add(creditLimit).subtract(held);
  }

  Funds withBalance(BigDecimal next) {
    return new Funds(currency, next, held, creditLimit, frozen);
  }

  Funds withHeld(BigDecimal next) {
    return new Funds(currency, balance, next, creditLimit, frozen);
  }

  /** A null fits any term. */
  boolean hasTerms(@Nullable BigDecimal limit, @Nullable Boolean freeze) {
    return withTerms(limit, freeze).equals(this);
  }

  /** A null leaves that term as it is. */
  Funds withTerms(@Nullable BigDecimal limit, @Nullable Boolean freeze) {
    return new Funds(
        currency,
        balance,
        held,
        limit == null ? creditLimit : limit,
        freeze == null ? frozen : freeze);
  }
}
