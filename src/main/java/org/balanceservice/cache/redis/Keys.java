package org.balanceservice.cache.redis;

import org.balanceservice.account.AccountId;

/** The names of keys and channels. */
final class Keys {
  static final String NOTICES = "balance:notices";

  private Keys() {}

  static String value(long history, AccountId id) {
    return "balance:" + history + ":value:" + id.value();
  }

  static String lock(long history, AccountId id) {
    return "balance:" + history + ":lock:" + id.value();
  }

  /** Never stored. Deleting it shows that a server takes writes, and works when it is full. */
  static String probe(int number) {
    return "balance:probe:" + number;
  }

  /** The channel on which one instance gets its confirmations. */
  static String inbox(long instance) {
    return "balance:inbox:" + instance;
  }
}
