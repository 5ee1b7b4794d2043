package org.balanceservice.freshness;

import java.time.Duration;
import java.util.List;

/** Stamps and prunes the change log. Any number of instances may do so at once. */
public final class LogUpkeep {
  private final Ledger ledger;
  private final int batch;

  public LogUpkeep(Ledger ledger, int batch) {
    this.ledger = ledger;
    this.batch = batch;
  }

  /**
   * Stamps a batch, and returns whether more may be waiting. The rows are chosen before the ticket
   * is drawn. Otherwise a row could commit after a reader's look and still get a ticket below its
   * cursor.
   */
  public boolean stamp() {
    List<Long> committed = ledger.unstamped(batch);
    if (!committed.isEmpty()) {
      ledger.stamp(committed, ledger.nextTicket());
    }
    return committed.size() == batch;
  }

  /**
   * Prunes a batch, and returns whether there was one. The mark goes first, so no gap is hidden.
   */
  public boolean prune(Duration age) {
    long ticket = ledger.prunable(age, batch);
    if (ticket > 0) {
      ledger.markPruned(ticket);
      ledger.deleteThrough(ticket);
    }
    return ticket > 0;
  }
}
