package org.balanceservice.ledger.commit;

import org.balanceservice.db.Dialect;

/** How a transaction takes its accounts, and which of them it leaves for later. */
public enum Locking {
  /** It locks nothing, and so may store nothing. For a dry run. */
  NONE,
  /** It locks no account, and so may only create them. The primary key settles a race. */
  CREATE_ONLY,
  /** It waits for rows that another transaction holds, up to its pool's lock timeout. */
  WAIT,
  /** It passes such rows by, and waits only a moment for any other lock. */
  SKIP_HELD,
  /** An uncommitted insert can't be seen or skipped, so this gives up on every absent account. */
  SKIP_HELD_AND_ABSENT;

  String clause(Dialect dialect) {
    return this == NONE || this == CREATE_ONLY
        ? ""
        : dialect.rowLock() + (skipsHeld() ? " skip locked" : "");
  }

  boolean skipsHeld() {
    return this == SKIP_HELD || this == SKIP_HELD_AND_ABSENT;
  }
}
