package org.balanceservice.store;

/** Which of its accounts a group of writes leaves for later. */
enum Locking {
  /** None: it waits briefly for rows that another transaction holds. */
  WAIT,
  SKIP_HELD,
  /** An uncommitted insert can't be seen or skipped, so this gives up on every absent account. */
  SKIP_HELD_AND_ABSENT
}
