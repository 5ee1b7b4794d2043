package org.balanceservice.cache;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.freshness.Time;
import org.jspecify.annotations.Nullable;

/** Answers for a caller who has sent {@code max-stale}, when no fresh ones can be had. */
record StaleReadings(Freshness freshness, Tiers tiers, Time time, ReadCounts counts) {
  /** Fails with the failure, unless every id has a value that is young enough. */
  CompletableFuture<List<Reading>> insteadOf(
      Throwable failure, List<String> ids, OptionalLong maxSeconds) {
    Lease last = freshness.lastLeaseIfAny();
    if (maxSeconds.isEmpty() || last == null) {
      return refuse(failure, ids);
    }
    List<Lookup> lookups = tiers.askMemory(ids, last, Long.MIN_VALUE);
    return tiers
        .askRedis(lookups)
        .thenCompose(
            misses -> {
              List<Reading> readings = new ArrayList<>();
              for (Lookup lookup : lookups) {
                Reading reading = withAge(lookup);
                if (reading == null || reading.ageSeconds().getAsLong() > maxSeconds.getAsLong()) {
                  return refuse(failure, ids);
                }
                readings.add(reading);
              }
              counts.stale.add(ids.size());
              return CompletableFuture.completedFuture(readings);
            });
  }

  /**
   * A value that the lookup took was fresh when its lease began. An outdated near entry was fresh
   * when it was last confirmed. Null if there is neither.
   */
  private @Nullable Reading withAge(Lookup lookup) {
    Lease lease = lookup.lease;
    long age = lease.ageNanos(time.nanos(), time.millis());
    if (!lookup.answer.isDone()) {
      Cached outdated = tiers.near().get(lookup.id);
      if (outdated == null
          || outdated.timeline() != lease.timeline()
          || outdated.confirmedAt().isEmpty()
          || freshness.sleptSince(outdated.confirmedAt().getAsLong())) {
        return null;
      }
      age += Math.max(0, lease.notedNanos() - outdated.confirmedAt().getAsLong());
      lookup.accept(outdated, Tier.NEAR);
    }
    Reading found = lookup.answer.join();
    long seconds = TimeUnit.NANOSECONDS.toSeconds(age) + 1;
    return new Reading(found.id(), found.value(), found.tier(), OptionalLong.of(seconds));
  }

  private CompletableFuture<List<Reading>> refuse(Throwable failure, List<String> ids) {
    counts.unavailable.add(ids.size());
    return CompletableFuture.failedFuture(failure);
  }
}
