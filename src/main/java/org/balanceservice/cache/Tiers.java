package org.balanceservice.cache;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Lease;
import org.balanceservice.freshness.Time;
import org.balanceservice.settings.BalanceSettings.Caching;

/** The gate and the two caches, and how values enter them. */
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

  /** Wraps a balance that was read, or written, under a lease that was granted before. */
  public Cached entry(Balance balance, Lease heldBefore) {
    double jitter = Caching.JITTER * (2 * random.getAsDouble() - 1);
    long expiresAt = time.millis() + (long) (life(balance) * (1 + jitter));
    Cached value = new Cached(balance, heldBefore.history(), heldBefore.ticket(), expiresAt);
    value.confirm(heldBefore.ticket(), heldBefore.notedNanos());
    return value;
  }

  /** Stores in both caches. The result tells whether Redis took the values. */
  public CompletableFuture<Void> store(List<Cached> values) {
    values.forEach(near::put);
    return shared.put(values);
  }

  public boolean isNearItsEnd(Cached value, long nowMillis) {
    return value.expiresAt() - nowMillis < life(value.balance()) * REFRESH_SHARE;
  }

  @Override
  public void changed(AccountId id) {
    gate.add(id);
  }

  @Override
  public void reset() {
    gate.open();
    near.clear();
  }

  private long life(Balance balance) {
    return balance.exists() ? ttlMillis : absentTtlMillis;
  }
}
