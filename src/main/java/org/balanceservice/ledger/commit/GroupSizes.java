package org.balanceservice.ledger.commit;

import java.util.Collection;
import org.balanceservice.ledger.rules.Work;

/**
 * Keeps successive groups about equal. Callers on a pool of connections send again once they are
 * answered. If one group took nearly all of them, the web server would idle while the database
 * worked, and the other way round.
 */
final class GroupSizes {
  /** A group ends with the item that takes it to this many legs. */
  static final int FULL = 2_000;

  private static final int MAX_ITEMS = 500;

  /** A further transaction would cost more than splitting these gains. */
  static final int NEVER_SPLIT = 16;

  private int previous;

  /** Whether so many legs are worth a transaction of their own, as most slices of batches are. */
  static boolean isLarge(int legs) {
    return legs >= FULL / 4;
  }

  /**
   * How many of the waiting items form the next group. Small work is not kept waiting for a large
   * item behind it. For one thread at a time.
   */
  int next(Collection<? extends Work> waiting) {
    int even = (previous + waiting.size() + 1) / 2;
    int most = Math.min(MAX_ITEMS, Math.max(NEVER_SPLIT, even));
    int size = 0;
    int legs = 0;
    for (Work work : waiting) {
      if (size > 0 && !isLarge(legs) && isLarge(work.size())) {
        break;
      }
      legs += work.size();
      if (++size == most || legs >= FULL) {
        break;
      }
    }
    previous = size;
    return size;
  }
}
