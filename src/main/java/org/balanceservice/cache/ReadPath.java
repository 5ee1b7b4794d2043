package org.balanceservice.cache;

import com.google.common.collect.Lists;
import io.micrometer.observation.Observation;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.freshness.Floors;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.support.Spans;

/** The one way to read. No step of it blocks, and one that has nothing to wait for runs at once. */
public final class ReadPath {
  private final Freshness freshness;
  private final Tiers tiers;
  private final Loader loader;
  private final Refresher refresher;
  private final StaleReadings stale;
  private final Time time;
  private final ReadCounts counts;
  private final Spans spans;

  public ReadPath(
      Freshness freshness,
      Tiers tiers,
      Loader loader,
      Refresher refresher,
      Time time,
      ReadCounts counts,
      Spans spans) {
    this.freshness = freshness;
    this.tiers = tiers;
    this.loader = loader;
    this.refresher = refresher;
    this.stale = new StaleReadings(freshness, tiers, time, counts);
    this.time = time;
    this.counts = counts;
    this.spans = spans;
  }

  /**
   * Reads distinct ids as of one state of the database, and answers in their order. It fails with
   * {@link Unavailable} or with what the {@link Source} threw. What follows it must not block.
   *
   * @param maxStaleSeconds how old a value the caller takes in place of a failure
   */
  public CompletableFuture<List<Reading>> read(List<String> ids, OptionalLong maxStaleSeconds) {
    Observation trace = spans.current();
    return freshness
        .lease()
        .thenCompose(lease -> readUnder(lease, ids, trace))
        .exceptionallyCompose(failure -> stale.insteadOf(failure, ids, maxStaleSeconds));
  }

  /** The near cache and the gate, then Redis, then the database, and last the wait to settle. */
  private CompletableFuture<List<Reading>> readUnder(
      Lease lease, List<String> ids, Observation trace) {
    long now = time.millis();
    Object gate = tiers.gate().generation();
    List<Lookup> lookups = tiers.askMemory(ids, lease, now);
    return tiers
        .askRedis(lookups)
        .thenAccept(misses -> loader.load(misses, trace))
        .thenCompose(asked -> Lookup.readings(lookups))
        .thenCompose(readings -> asOneState(readings, lease, gate, trace))
        .thenCompose(readings -> settle(readings, lease, trace))
        .thenApply(readings -> count(readings, now));
  }

  /** A batch whose values may be from different states is loaded again, by one statement. */
  private CompletableFuture<List<Reading>> asOneState(
      List<Reading> readings, Lease lease, Object gate, Observation trace) {
    if (readings.size() == 1) {
      return CompletableFuture.completedFuture(readings);
    }
    return freshness
        .lease()
        .thenCompose(
            after ->
                after.timeline() == lease.timeline() && areCurrent(readings, gate, after)
                    ? CompletableFuture.completedFuture(readings)
                    : loader.loadTogether(Lists.transform(readings, Reading::id), lease, trace));
  }

  /**
   * A batch may take a from before a commit, and then b from after it. So all values are tested
   * again, under a lease taken after the last of them. If this instance has by then applied every
   * commit that they show, a's floor is above its value. Likewise the gate has heard of an id that
   * was created, unless a rebuild has forgotten it since it was deleted again.
   */
  private boolean areCurrent(List<Reading> readings, Object gate, Lease after) {
    Floors floors = after.epoch().floors();
    for (Reading reading : readings) {
      Cached value = reading.value();
      boolean current =
          reading.tier() == Tier.BLOOM
              ? !tiers.gate().mightExist(reading.id()) && gate.equals(tiers.gate().generation())
              : after.applied().sees(value.position())
                  && floors.threshold(reading.id()).admits(value.version(), value.ticket());
      if (!current) {
        return false;
      }
    }
    return true;
  }

  private CompletableFuture<List<Reading>> settle(
      List<Reading> readings, Lease lease, Observation trace) {
    Observation span = spans.start("balance.settle", trace);
    return Spans.until(Tiers.settle(Lists.transform(readings, Reading::value), lease), span)
        .thenApply(settled -> readings);
  }

  private List<Reading> count(List<Reading> readings, long now) {
    for (Reading reading : readings) {
      counts.read(reading.tier()).increment();
      if (reading.tier() != Tier.BLOOM && tiers.isNearItsEnd(reading.value(), now)) {
        refresher.request(reading);
      }
    }
    return readings;
  }
}
