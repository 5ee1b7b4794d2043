package org.balanceservice.ledger.rules;

import com.google.common.collect.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The books, and what earlier commands left in them that {@link Replays} knows a repeat by. */
public interface Past extends Books {
  /**
   * A line of history.
   *
   * @param fingerprint null if the release that stored the line kept none for it
   */
  record PastLine(Posting posting, Memo memo, @Nullable String fingerprint) {}

  /** A stored transfer, and its accounts as it left them. */
  record PastTransfer(List<Leg> legs, Memo memo, List<Account> accounts) {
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
  }

  @Nullable PastTransfer transfer(String id);

  /** A line of the capture or void that ended the hold, if one did. */
  @Nullable PastLine ending(String holdId);

  /** There may be several, since storage format 1 let a key be used again once it had expired. */
  List<PastLine> linesWithKey(AccountId account, String spelling);
}
