package org.balanceservice.cache;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.springframework.scheduling.annotation.Scheduled;

/** Reloads values that are read shortly before they expire, so that a busy one never does. */
public final class Refresher {
  private static final int MAX_WAITING = 10_000;
  private static final int BATCH = 100;

  private final Freshness freshness;
  private final FleetLoads loads;

  /** The expiry that each id's next value must beat. */
  private final Map<String, Long> waiting = new ConcurrentHashMap<>();

  public Refresher(Freshness freshness, FleetLoads loads) {
    this.freshness = freshness;
    this.loads = loads;
  }

  void request(Reading reading) {
    if (!waiting.containsKey(reading.id()) && waiting.size() < MAX_WAITING) {
      waiting.put(reading.id(), reading.value().expiresAt());
    }
  }

  @Scheduled(fixedDelay = 20)
  void refreshAll() {
    for (int batches = 0; batches < MAX_WAITING / BATCH; batches++) {
      if (!refresh()) {
        return;
      }
    }
  }

  /**
   * Refreshes one batch, and returns whether there was one. Redis may already have newer values.
   */
  public boolean refresh() {
    if (waiting.isEmpty()) {
      return false;
    }
    Lease lease = freshness.requireLease();
    List<Lookup> batch =
        waiting.entrySet().stream()
            .limit(BATCH)
            .map(due -> new Lookup(due.getKey(), lease, due.getValue()))
            .toList();
    try {
      loads.loadUnlessInRedis(batch);
    } finally {
      batch.forEach(lookup -> waiting.remove(lookup.id));
    }
    return true;
  }
}
