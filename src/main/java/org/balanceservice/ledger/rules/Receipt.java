package org.balanceservice.ledger.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a command that succeeded, now or before.
 *
 * @param accounts as the command left them, in the order in which it names them. A replay of a
 *     command on a hold has none.
 * @param created whether the command opened its account
 */
public record Receipt(
    List<Account> accounts,
    @Nullable Hold hold,
    @Nullable PastTransfer transfer,
    boolean created,
    boolean replayed) {
  /** For a command on one account. */
  public Account account() {
    return accounts.get(0);
  }
}
