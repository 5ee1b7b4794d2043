package org.balanceservice.ledger.commit;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Hold;

/**
 * The holds that one transaction may release because a command needs their funds. The job that
 * expires holds gets to them soon, but thousands may fall due together.
 */
final class DueHolds {
  /** Finds an account's open holds whose time had come by then, up to the limit. */
  interface Source {
    List<Hold> find(AccountId account, Instant now, int limit);
  }

  /** So that a group of writes stays short, and one account does not take all of its room. */
  private static final int MOST_IN_A_GROUP = 2_000;

  private static final int MOST_OF_AN_ACCOUNT = 500;

  private final Source source;
  private final int perAccount;
  private final Map<AccountId, Boolean> hasMore = new HashMap<>();
  private int room;

  private DueHolds(Source source, int room, int perAccount) {
    this.source = source;
    this.room = room;
    this.perAccount = perAccount;
  }

  static DueHolds forAGroup(Source source) {
    return new DueHolds(source, MOST_IN_A_GROUP, MOST_OF_AN_ACCOUNT);
  }

  static DueHolds all(Source source) {
    return new DueHolds(source, Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  /** Gives an account's holds only the first time. */
  List<Hold> take(AccountId account, Instant now) {
    int limit = Math.min(room, perAccount);
    if (limit == 0 || hasMore.containsKey(account)) {
      return List.of();
    }
    List<Hold> due = source.find(account, now, limit);
    room -= due.size();
    hasMore.put(account, due.size() == limit);
    return due;
  }

  /** Their release was undone, so they may be taken again. */
  void putBack(AccountId account) {
    hasMore.remove(account);
  }

  boolean mayHaveMore(AccountId account) {
    return hasMore.getOrDefault(account, true);
  }
}
