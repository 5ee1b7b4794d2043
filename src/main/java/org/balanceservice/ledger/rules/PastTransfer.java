package org.balanceservice.ledger.rules;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A transfer that was applied, and its accounts as it left them. It never changes.
 *
 * @param reversesRest whether it was asked for with no legs, to send back all that remained
 * @param ordinal its place among the transfers of its transaction, which may share one time
 */
public record PastTransfer(
    List<Leg> legs,
    Memo memo,
    List<Account> accounts,
    @Nullable String reverses,
    boolean reversesRest,
    Instant time,
    int ordinal) {
  public static Refusal notFound(String id) {
    return Problem.TRANSFER_NOT_FOUND.because("There is no transfer " + id + ".");
  }

  /** The accounts, in the order in which the legs name them. */
  public List<Account> balances() {
    List<AccountId> order = Leg.accounts(legs);
    List<AccountId> found = Lists.transform(accounts, Account::id);
    if (found.size() != order.size() || !found.containsAll(order)) {
      throw Problem.INTERNAL_ERROR.because(
          "This transfer needs repair: its legs and its lines of history name other accounts.");
    }
    return order.stream().map(id -> accounts.get(found.indexOf(id))).toList();
  }

  /** The account as the transfer left it. */
  public Account after(AccountId id) {
    return accounts.stream().filter(account -> account.id().equals(id)).findAny().orElseThrow();
  }

  public Currency currencyOf(Leg leg) {
    return after(leg.from()).requireFunds().currency();
  }

  /** The request that made it, without its metadata. */
  Command.Transfer asRequested(String id) {
    List<LegRequest> asked = reversesRest ? null : Lists.transform(legs, Leg::asRequested);
    return new Command.Transfer(id, asked, reverses, memo, Metadata.NONE);
  }
}
