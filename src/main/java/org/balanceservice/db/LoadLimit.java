package org.balanceservice.db;

import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import io.micrometer.observation.Observation;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.support.Spans;
import org.springframework.stereotype.Component;

/** The bulkhead that every read of the database passes. Reads queue briefly and are then shed. */
@Component
public final class LoadLimit {
  private static final Duration LONGEST_WAIT = Duration.ofMillis(750);

  private final Spans spans;
  private final Bulkhead bulkhead;
  private final LongAdder shed = new LongAdder();

  LoadLimit(BalanceSettings settings, Spans spans) {
    this.spans = spans;

    this.bulkhead =
        Bulkhead.of(
            "loads",
            BulkheadConfig.custom()
                .maxConcurrentCalls(settings.database().maxLoads())
                .maxWaitDuration(LONGEST_WAIT)
                .build());
  }

  /** Takes a place, or refuses. Run the result to give the place back. */
  Runnable enter() {
    if (!bulkhead.tryAcquirePermission()) {
      shed.increment();
      throw Problem.OVERLOADED.because("Too many reads are waiting for the database.");
    }
    Observation span = spans.start("balance.database");
    return () -> {
      bulkhead.onComplete();
      span.stop();
    };
  }

  /** Runs a load, which needs no transaction. A failure of the database is a {@link Refusal}. */
  public void load(RoundTrip trip) {
    Runnable leave = enter();
    try {
      trip.run();
    } catch (RuntimeException e) {
      throw Outage.translate(e);
    } finally {
      leave.run();
    }
    trip.dialect().awaitDurable();
  }

  public int max() {
    return bulkhead.getMetrics().getMaxAllowedConcurrentCalls();
  }

  public int active() {
    return max() - bulkhead.getMetrics().getAvailableConcurrentCalls();
  }

  public long shed() {
    return shed.sum();
  }
}
