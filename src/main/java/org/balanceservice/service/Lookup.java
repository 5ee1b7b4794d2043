package org.balanceservice.service;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.balanceservice.account.AccountId;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Tiers;
import org.balanceservice.freshness.Floors;
import org.balanceservice.freshness.Lease;
import org.jspecify.annotations.Nullable;

/** One account on its way down the read path. It holds the one test that every tier must pass. */
final class Lookup {
  final AccountId id;
  final Lease lease;

  /** Sampled once, so that a stream of writes can't keep a read from ever finishing. */
  private final Floors.Bar bar;

  private final long expiresAfter;
  private @Nullable Reading reading;

  Lookup(AccountId id, Lease lease, long expiresAfter) {
    this.id = id;
    this.lease = lease;
    this.bar = lease.floors().bar(id);
    this.expiresAfter = expiresAfter;
  }

  /** Takes a value that someone else read, if it is fresh. */
  boolean offer(@Nullable Cached value, Tier tier) {
    if (value == null
        || value.history() != lease.history()
        || value.expiresAt() <= expiresAfter
        || !bar.admits(value.balance().version(), value.ticket())) {
      return false;
    }
    // The lease was taken before the bar, so the value is good for its ticket. That keeps busy
    // entries ahead of the horizon.
    value.confirm(lease.ticket(), lease.notedNanos());
    accept(value, tier);
    return true;
  }

  /** Takes a value that needs no test: this read's own load, or the gate's verdict. */
  void accept(Cached value, Tier tier) {
    reading = new Reading(value, tier, OptionalLong.empty());
  }

  boolean isAnswered() {
    return reading != null;
  }

  Reading reading() {
    return Objects.requireNonNull(reading);
  }

  static List<Lookup> unanswered(List<Lookup> lookups) {
    List<Lookup> open = new ArrayList<>();
    for (Lookup lookup : lookups) {
      if (!lookup.isAnswered()) {
        open.add(lookup);
      }
    }
    return open;
  }

  static List<AccountId> ids(List<Lookup> lookups) {
    List<AccountId> ids = new ArrayList<>(lookups.size());
    lookups.forEach(lookup -> ids.add(lookup.id));
    return ids;
  }

  /** Offers what Redis holds, in one round trip. Returns the lookups that are still open. */
  static List<Lookup> askRedis(Tiers tiers, List<Lookup> open) {
    if (open.isEmpty()) {
      return open;
    }
    Map<AccountId, Cached> found = tiers.shared().get(open.get(0).lease.history(), ids(open));
    for (Lookup lookup : open) {
      if (lookup.offer(found.get(lookup.id), Tier.REDIS)) {
        tiers.near().put(lookup.reading().value());
      }
    }
    return unanswered(open);
  }
}
