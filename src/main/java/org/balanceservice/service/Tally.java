package org.balanceservice.service;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import org.balanceservice.account.Problem;
import org.balanceservice.freshness.Acknowledger;

/** Counts since the start, for the status page and the metrics. */
public final class Tally {
  /** Accounts answered under a caller's {@code max-stale}. */
  public final LongAdder stale = new LongAdder();

  /** Accounts that could not be answered. */
  public final LongAdder unavailable = new LongAdder();

  /** Accounts loaded from the database. */
  public final LongAdder loads = new LongAdder();

  /** Misses that found another instance loading. */
  public final LongAdder lockWaits = new LongAdder();

  /** Writes that changed an account. */
  public final LongAdder writes = new LongAdder();

  private final Map<Tier, LongAdder> reads = counters(Tier.class);
  private final Map<Problem, LongAdder> refusals = counters(Problem.class);
  private final Map<Acknowledger.Outcome, LongAdder> acknowledgements =
      counters(Acknowledger.Outcome.class);

  public LongAdder read(Tier tier) {
    return Objects.requireNonNull(reads.get(tier));
  }

  public LongAdder refused(Problem problem) {
    return Objects.requireNonNull(refusals.get(problem));
  }

  public LongAdder acknowledged(Acknowledger.Outcome outcome) {
    return Objects.requireNonNull(acknowledgements.get(outcome));
  }

  private static <E extends Enum<E>> Map<E, LongAdder> counters(Class<E> keys) {
    Map<E, LongAdder> counters = new EnumMap<>(keys);
    for (E key : keys.getEnumConstants()) {
      counters.put(key, new LongAdder());
    }
    return counters;
  }
}
