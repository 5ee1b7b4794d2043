package org.balanceservice.cache;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.balanceservice.cache.freshness.Time;

/**
 * Lets one instance of the fleet load each id, while the others wait to find it in Redis. It
 * blocks, so it runs on a loader's or a scheduler's thread. A call's lookups share one timeline.
 */
public final class FleetLoads {
  private static final Duration FIRST_POLL = Duration.ofMillis(1);
  private static final Duration LONGEST_POLL = Duration.ofMillis(32);

  private final Tiers tiers;
  private final FleetLock fleetLock;
  private final BooleanSupplier alone;
  private final Source source;
  private final Time time;
  private final ReadCounts counts;

  /** While {@code alone} holds, this instance is the whole fleet and takes no lock. */
  public FleetLoads(
      Tiers tiers,
      FleetLock fleetLock,
      BooleanSupplier alone,
      Source source,
      Time time,
      ReadCounts counts) {
    this.tiers = tiers;
    this.fleetLock = fleetLock;
    this.alone = alone;
    this.source = source;
    this.time = time;
    this.counts = counts;
  }

  /** For background work. No read joins it, since one that can use the old value must not wait. */
  void loadUnlessInRedis(List<Lookup> lookups) {
    loadOnce(askRedis(lookups));
  }

  /** Answers every lookup, or throws. After a lock's lease it no longer waits for the holder. */
  void loadOnce(List<Lookup> misses) {
    long deadline = time.nanos() + FleetLock.LEASE.toNanos();
    Duration poll = FIRST_POLL;
    List<Lookup> open = loadClaimed(misses);
    counts.lockWaits.add(open.size());
    while (!open.isEmpty() && time.nanos() - deadline < 0) {
      time.sleep(poll);
      poll = Comparators.min(poll.multipliedBy(2), LONGEST_POLL);
      open = loadClaimed(askRedis(open));
    }
    loadAndStore(open);
  }

  /** Answers the lookups from one statement. The result ends once Redis has the values. */
  @CanIgnoreReturnValue
  CompletableFuture<Void> loadAndStore(List<Lookup> open) {
    if (open.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    List<String> ids = Lookup.distinctIds(open);
    Function<String, Source.Stored> found = source.load(open.get(0).lease.timeline(), ids);
    counts.loads.add(ids.size());
    Map<String, Cached> values = new LinkedHashMap<>();
    for (Lookup lookup : open) {
      try {
        values.put(lookup.id, tiers.entry(found.apply(lookup.id), lookup.lease));
      } catch (RuntimeException unreadable) {
        lookup.answer.completeExceptionally(unreadable);
      }
    }
    // Stored first, so that a miss which finds the flight gone finds the value.
    CompletableFuture<Void> stored = tiers.store(values, open.get(0).lease);
    for (Lookup lookup : open) {
      Cached value = values.get(lookup.id);
      if (value != null) {
        lookup.accept(value, Tier.DATABASE);
      }
    }
    return stored;
  }

  /**
   * Loads the ids whose locks it gets, and returns the lookups that are still open. It asks both
   * caches again, since another load may have ended after these lookups missed.
   */
  private List<Lookup> loadClaimed(List<Lookup> misses) {
    List<Lookup> open = misses.stream().filter(lookup -> !tiers.askNear(lookup)).toList();
    if (open.isEmpty()) {
      return open;
    }
    FleetLock lock = alone.getAsBoolean() ? FleetLock.NONE : fleetLock;
    FleetLock.Claim claim = lock.tryLock(open.get(0).lease.timeline(), Lookup.distinctIds(open));
    CompletableFuture<Void> stored = CompletableFuture.completedFuture(null);
    try {
      Set<String> claimed = Set.copyOf(claim.ids());
      List<Lookup> mine = open.stream().filter(lookup -> claimed.contains(lookup.id)).toList();
      stored = loadAndStore(askRedis(mine));
    } finally {
      // The next holder should find the value in Redis.
      var unused = stored.whenComplete((done, failure) -> claim.release().run());
    }
    return Lookup.unanswered(open);
  }

  /** Returns the lookups that are still open, also if Redis has not answered in time. */
  private List<Lookup> askRedis(List<Lookup> lookups) {
    time.await(tiers.askRedis(lookups), time.nanos() + FleetLock.LEASE.toNanos());
    return Lookup.unanswered(lookups);
  }
}
