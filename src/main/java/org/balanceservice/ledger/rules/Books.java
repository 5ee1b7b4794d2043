package org.balanceservice.ledger.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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

  @Nullable PastTransfer transfer(String id);

  /** Of a transfer that the command reverses. */
  Reversals reversals(String transferId);

  /** The accounts that a command names, and those that it reaches through a hold or a transfer. */
  default List<AccountId> accountsOf(Command command) {
    List<AccountId> all = new ArrayList<>();
    for (String id : command.holds()) {
      Hold hold = hold(id);
      if (hold != null) {
        all.add(hold.account());
      }
    }
    all.addAll(command.accounts());
    if (command instanceof Command.Transfer asked && asked.legs() == null) {
      PastTransfer original = transfer(Objects.requireNonNull(asked.reverses()));
      all.addAll(original == null ? List.of() : Leg.accounts(original.legs()));
    }
    return all;
  }

  /** The default currency for null. Refuses a code that is not known. */
  Currency currency(@Nullable String code);

  /** The database's clock, read while the accounts are locked. */
  Instant now();
}
