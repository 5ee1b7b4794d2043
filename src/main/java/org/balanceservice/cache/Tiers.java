package org.balanceservice.cache;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.freshness.Settlement;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.settings.BalanceSettings.Caching;

/** The gate and the two caches: how they are asked, and how values enter them. */
public final class Tiers implements Freshness.Observer {
  /** A value that is read in this last share of its life is refreshed. */
  private static final double REFRESH_SHARE = 0.2;

  private final Gate gate;
  private final NearCache near;
  private final SharedCache shared;
  private final long ttlMillis;
  private final long absentTtlMillis;
  private final Time time;
  private final DoubleSupplier random;

  /** {@code random} gives numbers from 0 to 1. */
  public Tiers(SharedCache shared, Caching settings, Time time, DoubleSupplier random) {
    this.gate = new Gate();
    this.near = new NearCache(settings.nearSize());
    this.shared = shared;
    this.ttlMillis = settings.ttl().toMillis();
    this.absentTtlMillis = settings.absentTtl().toMillis();
    this.time = time;
    this.random = random;
  }

  public Gate gate() {
    return gate;
  }

  public NearCache near() {
    return near;
  }

  public SharedCache shared() {
    return shared;
  }

  /** Begins a lookup for each id, and answers those that the near cache or the gate can. */
  List<Lookup> askMemory(List<String> ids, Lease lease, long expiresAfter) {
    List<Lookup> lookups = new ArrayList<>(ids.size());
    for (String id : ids) {
      Lookup lookup = new Lookup(id, lease, expiresAfter);
      if (!askNear(lookup) && !gate.mightExist(id)) {
        lookup.accept(new Cached(Source.Stored.NEVER_EXISTED, lease.timeline(), 0, 0), Tier.BLOOM);
      }
      lookups.add(lookup);
    }
    return lookups;
  }

  boolean askNear(Lookup lookup) {
    return lookup.offer(near.get(lookup.id), Tier.NEAR);
  }

  /**
   * Answers what Redis can of lookups on one timeline. The result has those that are still open.
   */
  CompletableFuture<List<Lookup>> askRedis(List<Lookup> lookups) {
    List<Lookup> open = Lookup.unanswered(lookups);
    if (open.isEmpty()) {
      return CompletableFuture.completedFuture(open);
    }
    return shared
        .get(open.get(0).lease.timeline(), Lookup.distinctIds(open))
        .thenApply(
            found -> {
              for (Lookup lookup : open) {
                Cached value = found.get(lookup.id);
                if (value != null && lookup.isFresh(value)) {
                  // Into memory first, since the answer may bring the caller's next read at once.
                  near.put(lookup.id, value);
                  lookup.acceptFresh(value, Tier.REDIS);
                }
              }
              return Lookup.unanswered(open);
            });
  }

  /** Wraps a value that was read, or written, under a lease that was granted before. */
  Cached entry(Source.Stored stored, Lease heldBefore) {
    Cached value = entry(stored, heldBefore.timeline(), heldBefore.ticket());
    value.confirm(heldBefore);
    return value;
  }

  /** Stores what a writer has committed and settled. The result tells whether Redis took it. */
  public CompletableFuture<Void> storeSettled(
      Map<String, Source.Stored> written, Lease heldBefore) {
    return store(
        ImmutableMap.copyOf(Maps.transformValues(written, stored -> entry(stored, heldBefore))),
        heldBefore);
  }

  /**
   * A near entry keeps its position, and every read tests that. Redis gets a value only once it is
   * settled, since its readers can't tell.
   */
  CompletableFuture<Void> store(Map<String, Cached> values, Lease lease) {
    values.forEach(near::put);
    return settle(values.values(), lease).thenCompose(settled -> shared.put(values));
  }

  /** Ends once all the values may be shown. */
  static CompletableFuture<?> settle(Collection<Cached> values, Lease lease) {
    Settlement settlement = lease.epoch().settlement();
    CompletableFuture<?> all = CompletableFuture.completedFuture(null);
    for (Cached value : values) {
      if (!settlement.isSettled(value.position())) {
        all = CompletableFuture.allOf(all, settlement.settle(value.position()));
      }
    }
    return all;
  }

  boolean isNearItsEnd(Cached value, long nowMillis) {
    return value.expiresAt() - nowMillis < life(value.body()) * REFRESH_SHARE;
  }

  /** The least time that a new entry has to live. */
  long shortestLife() {
    return (long) (ttlMillis * (1 - Caching.JITTER));
  }

  /** A line holds the whole value, so a write costs its readers no miss. */
  @Override
  public void changed(FleetLog.Line line, long timeline, long ticket) {
    Change change = line.change();
    gate.add(change.id());
    if (line.body() != null) {
      var stored = new Source.Stored(change.version(), line.body(), line.position());
      near.replace(change.id(), entry(stored, timeline, ticket));
    }
  }

  @Override
  public void reset() {
    gate.open();
    near.clear();
  }

  /** Lives are spread, so that values which were loaded together don't expire together. */
  private Cached entry(Source.Stored stored, long timeline, long ticket) {
    double jitter = Caching.JITTER * (2 * random.getAsDouble() - 1);
    long expiresAt = time.millis() + (long) (life(stored.body()) * (1 + jitter));
    return new Cached(stored, timeline, ticket, expiresAt);
  }

  private long life(byte[] body) {
    return body.length > 0 ? ttlMillis : absentTtlMillis;
  }
}
