package org.balanceservice.cache;

import java.time.Duration;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Settlement;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Builds the gate when it is open, and again when the table has outgrown it or shrunk. */
@Component
@ConditionalOnBooleanProperty(name = "balance.bloom.enabled", matchIfMissing = true)
final class GateKeeper {
  private static final long LEAST_CAPACITY = 1_000_000;
  private static final double FULL = 0.9;

  /** Counting the table is not free, so it waits for changes that could matter. */
  private static final long LEAST_CHANGES = 1_000;

  private static final Duration COUNT_PAUSE = Duration.ofSeconds(10);

  private final Gate gate;
  private final Catalog catalog;
  private final Freshness freshness;
  private long changesAtCount;
  private long countedAt = System.nanoTime();

  GateKeeper(Tiers tiers, Catalog catalog, Freshness freshness) {
    this.gate = tiers.gate();
    this.catalog = catalog;
    this.freshness = freshness;
  }

  @Scheduled(fixedDelay = 250)
  void look() {
    if (!freshness.isHeld()) {
      return;
    }
    Gate.Fill fill = gate.fill();
    if (!fill.closed() || fill.share() > FULL) {
      build(count());
    } else if (isCountDue(fill)) {
      long ids = count();
      // Deleted ids stay in a Bloom filter, and each costs a lookup in the caches.
      if (fill.ids() - ids > Math.max(LEAST_CHANGES / 2, fill.ids() / 10)) {
        build(ids);
      }
    }
  }

  private boolean isCountDue(Gate.Fill fill) {
    return gate.changes() - changesAtCount >= Math.max(LEAST_CHANGES, fill.ids() / 10)
        && System.nanoTime() - countedAt >= COUNT_PAUSE.toNanos();
  }

  private long count() {
    changesAtCount = gate.changes();
    long ids = catalog.count();
    countedAt = System.nanoTime();
    return ids;
  }

  private void build(long ids) {
    Settlement settlement = freshness.requireLease().epoch().settlement();
    gate.build(
        Math.max(LEAST_CAPACITY, 2 * ids),
        catalog.ids(freshness::checkRunning),
        () -> settlement.settle().join());
  }
}
