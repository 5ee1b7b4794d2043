package org.balanceservice.ledger.commit;

import java.util.Collection;
import org.balanceservice.ledger.rules.Command;

/**
 * Keeps successive groups about equal. Callers on a pool of connections send again once they are
 * answered. If one group took nearly all of them, the web server would idle while the database
 * worked, and the other way round.
 */
final class GroupSizes {
  /** A transfer may name 200. */
  private static final int MAX_ACCOUNTS = 1_000;

  private static final int MAX_COMMANDS = 500;

  /** A further transaction would cost more than splitting these gains. */
  static final int NEVER_SPLIT = 16;

  private int previous;

  /** How many of the waiting commands form the next group. For one thread at a time. */
  int next(Collection<Command> waiting) {
    int even = (previous + waiting.size() + 1) / 2;
    int most = Math.min(MAX_COMMANDS, Math.max(NEVER_SPLIT, even));
    int size = 0;
    int accounts = 0;
    for (Command command : waiting) {
      accounts += command.accounts().size();
      if (++size == most || accounts >= MAX_ACCOUNTS) {
        break;
      }
    }
    previous = size;
    return size;
  }
}
