package org.balanceservice.ledger.commit;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import org.balanceservice.cache.freshness.Settlement;

/** Counts of commands that changed something, for the status page and the metrics. */
public final class WriteCounts {
  public final LongAdder committed = new LongAdder();

  private final Map<Settlement.Outcome, LongAdder> acknowledged =
      Maps.toMap(List.of(Settlement.Outcome.values()), outcome -> new LongAdder());
  private final LongConsumer waitedNanos;

  /** {@code waitedNanos} hears how long each group took from its commit to its answers. */
  public WriteCounts(LongConsumer waitedNanos) {
    this.waitedNanos = waitedNanos;
  }

  public LongAdder acknowledged(Settlement.Outcome outcome) {
    return Objects.requireNonNull(acknowledged.get(outcome));
  }

  void settled(Settlement.Outcome outcome, int commands, long nanos) {
    acknowledged(outcome).add(commands);
    waitedNanos.accept(nanos);
  }
}
