package org.balanceservice.cache;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.freshness.Floors;
import org.balanceservice.cache.freshness.Lease;
import org.jspecify.annotations.Nullable;

/** One id on its way down the read path. It holds the one test that every tier must pass. */
final class Lookup {
  final String id;
  final Lease lease;

  /** The first tier to give a fresh value ends it. That value may not be settled yet. */
  final CompletableFuture<Reading> answer = new CompletableFuture<>();

  /** Sampled once, so that a stream of writes can't keep a read from ever finishing. */
  private final Floors.Threshold threshold;

  private final long expiresAfter;

  Lookup(String id, Lease lease, long expiresAfter) {
    this.id = id;
    this.lease = lease;
    this.threshold = lease.epoch().floors().threshold(id);
    this.expiresAfter = expiresAfter;
  }

  /** Takes a value that someone else read, if it is fresh. */
  boolean offer(@Nullable Cached value, Tier tier) {
    if (value == null || !isFresh(value)) {
      return false;
    }
    acceptFresh(value, tier);
    return true;
  }

  /** Takes a value that has passed {@link #isFresh}. */
  void acceptFresh(Cached value, Tier tier) {
    // The lease was taken before the threshold, so the value is good for the lease's ticket. That
    // keeps busy entries ahead of the horizon.
    value.confirm(lease);
    accept(value, tier);
  }

  boolean isFresh(Cached value) {
    return value.timeline() == lease.timeline()
        && value.expiresAt() > expiresAfter
        && threshold.admits(value.version(), value.ticket());
  }

  /**
   * Takes a value that needs no test: one loaded after this lookup began, or the gate's verdict.
   */
  void accept(Cached value, Tier tier) {
    answer.complete(new Reading(id, value, tier, OptionalLong.empty()));
  }

  /** Ends when all are answered, and fails if any has failed. */
  static CompletableFuture<List<Reading>> readings(List<Lookup> lookups) {
    if (lookups.size() == 1) {
      return lookups.get(0).answer.thenApply(List::of);
    }
    var answers = new CompletableFuture<?>[lookups.size()];
    Arrays.setAll(answers, i -> lookups.get(i).answer);
    return CompletableFuture.allOf(answers)
        .thenApply(all -> List.copyOf(Lists.transform(lookups, lookup -> lookup.answer.join())));
  }

  static List<Lookup> unanswered(List<Lookup> lookups) {
    List<Lookup> open = new ArrayList<>();
    for (Lookup lookup : lookups) {
      if (!lookup.answer.isDone()) {
        open.add(lookup);
      }
    }
    return open;
  }

  static List<String> distinctIds(List<Lookup> lookups) {
    return lookups.size() == 1
        ? List.of(lookups.get(0).id)
        : lookups.stream().map(lookup -> lookup.id).distinct().toList();
  }
}
