package org.balanceservice.ledger.rules;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What the {@link MoneyRules} may know: the state of all that a command names, and the time. */
public interface Books {
  /** Existing or not. */
  Account account(AccountId id);

  @Nullable Hold hold(String id);

  default Hold requireHold(String id) {
    Hold hold = hold(id);
    if (hold == null) {
      throw Hold.notFound(id);
    }
    return hold;
  }

  /** The default currency for null. Refuses a code that is not known. */
  Currency currency(@Nullable String code);

  /** The database's clock, read while the accounts are locked. */
  Instant now();
}
