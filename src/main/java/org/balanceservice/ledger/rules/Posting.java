package org.balanceservice.ledger.rules;

import java.math.BigDecimal;

/** One line of history: the state that a command leads an account to, and the money it moves. */
public record Posting(Kind kind, Account after, Currency currency, BigDecimal moved) {}
