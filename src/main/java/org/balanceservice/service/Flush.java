package org.balanceservice.service;

import java.util.concurrent.CompletableFuture;
import org.balanceservice.freshness.Acknowledger;
import org.balanceservice.store.SqlOutbox;
import org.springframework.stereotype.Component;

/** Makes every instance forget what it cached and rebuild its gate. */
@Component
public final class Flush {
  private final SqlOutbox outbox;
  private final Acknowledger acknowledger;

  Flush(SqlOutbox outbox, Acknowledger acknowledger) {
    this.outbox = outbox;
    this.acknowledger = acknowledger;
  }

  /** Ends once no instance can answer from before the flush, which takes one lease. */
  public CompletableFuture<?> flush() {
    outbox.logReset();
    return acknowledger.waitOut();
  }
}
