package org.balanceservice.cache;

import io.micrometer.observation.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.freshness.Time;

/**
 * Takes what no cache has to the database, without blocking. Concurrent misses on one id share a
 * flight: the first of them leads it, and the others wait for its value.
 */
public final class Loader {
  /** A lookup that has refused this many flights' values is loaded by itself. */
  private static final int FLIGHTS_TO_JOIN = 3;

  private final LoadQueue misses;
  private final LoadQueue snapshots;
  private final Map<String, Lookup> leaders = new ConcurrentHashMap<>();

  /**
   * @param threads where loads may block; it rejects a task when it has no thread to give
   */
  public Loader(FleetLoads loads, Executor threads, Time time, ReadCounts counts) {
    misses = new LoadQueue(loads::loadOnce, threads, time, counts);
    snapshots = new LoadQueue(loads::loadAndStore, threads, time, counts);
  }

  /** Sees to it that each lookup is answered or fails. */
  void load(List<Lookup> lookups, Observation trace) {
    load(lookups, trace, FLIGHTS_TO_JOIN);
  }

  /** Reads the ids by one statement, and so from one state of the database. */
  CompletableFuture<List<Reading>> loadTogether(List<String> ids, Lease lease, Observation trace) {
    List<Lookup> lookups = ids.stream().map(id -> new Lookup(id, lease, 0)).toList();
    snapshots.add(lookups, trace);
    return Lookup.readings(lookups);
  }

  private void load(List<Lookup> lookups, Observation trace, int flightsLeft) {
    List<Lookup> led = new ArrayList<>();
    for (Lookup lookup : lookups) {
      Lookup leader = flightsLeft == 0 ? null : leaders.putIfAbsent(lookup.id, lookup);
      if (leader == null) {
        led.add(lookup);
        var unused = lookup.answer.whenComplete((reading, failure) -> land(lookup));
      } else {
        follow(leader, lookup, trace, flightsLeft);
      }
    }
    if (!led.isEmpty()) {
      misses.add(led, trace);
    }
  }

  /** The leader may have read the database before a write that the follower must see. */
  private void follow(Lookup leader, Lookup follower, Observation trace, int flightsLeft) {
    var unused =
        leader.answer.whenComplete(
            (reading, failure) -> {
              land(leader);
              if (failure != null) {
                follower.answer.completeExceptionally(failure);
              } else if (!follower.offer(reading.value(), reading.tier())) {
                load(List.of(follower), trace, flightsLeft - 1);
              }
            });
  }

  private void land(Lookup leader) {
    leaders.remove(leader.id, leader);
  }
}
