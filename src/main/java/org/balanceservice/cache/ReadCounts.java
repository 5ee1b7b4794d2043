package org.balanceservice.cache;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/** Counts of ids since the start, for the status page and the metrics. */
public final class ReadCounts {
  /** Answered under a caller's {@code max-stale}. */
  public final LongAdder stale = new LongAdder();

  /** Not answered. */
  public final LongAdder unavailable = new LongAdder();

  /** Loaded from the database. */
  public final LongAdder loads = new LongAdder();

  /** Requests that waited too long for a loader thread. */
  public final LongAdder shed = new LongAdder();

  /** Misses that found another instance loading. */
  public final LongAdder lockWaits = new LongAdder();

  private final Map<Tier, LongAdder> reads =
      Maps.immutableEnumMap(Maps.toMap(List.of(Tier.values()), tier -> new LongAdder()));

  public LongAdder read(Tier tier) {
    return Objects.requireNonNull(reads.get(tier));
  }
}
