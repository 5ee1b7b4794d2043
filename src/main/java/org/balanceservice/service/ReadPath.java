package org.balanceservice.service;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Refusal;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Tiers;
import org.balanceservice.concurrent.FewThreads;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Lease;
import org.balanceservice.freshness.Time;

/** Lease, Bloom gate, near cache, and only then the {@link Loader}. */
public final class ReadPath {
  private final Freshness freshness;
  private final Tiers tiers;
  private final Loader loader;
  private final Refresher refresher;
  private final Time time;
  private final Tally tally;

  public ReadPath(
      Freshness freshness,
      Tiers tiers,
      Loader loader,
      Refresher refresher,
      Time time,
      Tally tally) {
    this.freshness = freshness;
    this.tiers = tiers;
    this.loader = loader;
    this.refresher = refresher;
    this.time = time;
    this.tally = tally;
  }

  /**
   * Reads distinct ids, and answers in their order. If any can't be had, the whole read is refused.
   *
   * @param maxStaleSeconds how old a value the caller takes in place of a refusal
   */
  public List<Reading> read(List<AccountId> ids, OptionalLong maxStaleSeconds) {
    try {
      long now = time.millis();
      List<Reading> readings = new ArrayList<>(ids.size());
      for (Lookup lookup : readFresh(ids, now)) {
        Reading reading = lookup.reading();
        readings.add(reading);
        tally.read(reading.tier()).increment();
        if (reading.tier() != Tier.BLOOM && tiers.isNearItsEnd(reading.value(), now)) {
          refresher.request(reading.value());
        }
      }
      return readings;
    } catch (Refusal refusal) {
      Optional<List<Reading>> stale =
          maxStaleSeconds.isPresent()
              ? readStale(ids, maxStaleSeconds.getAsLong())
              : Optional.empty();
      (stale.isPresent() ? tally.stale : tally.unavailable).add(ids.size());
      return stale.orElseThrow(() -> refusal);
    }
  }

  /** Brings distinct ids into the caches, without counting them as reads. */
  void preload(List<AccountId> ids) {
    readFresh(ids, time.millis());
  }

  private List<Lookup> readFresh(List<AccountId> ids, long now) {
    Lease lease = freshness.lease();
    List<Lookup> lookups = askMemory(ids, lease, now);
    List<Lookup> misses = Lookup.unanswered(lookups);
    if (!misses.isEmpty()) {
      FewThreads.aboutToWait();
      loader.load(misses);
    }
    return lookups;
  }

  private List<Lookup> askMemory(List<AccountId> ids, Lease lease, long expiresAfter) {
    List<Lookup> lookups = new ArrayList<>(ids.size());
    for (AccountId id : ids) {
      Lookup lookup = new Lookup(id, lease, expiresAfter);
      if (tiers.gate().mightExist(id)) {
        lookup.offer(tiers.near().get(id), Tier.NEAR);
      } else {
        lookup.accept(new Cached(Balance.absent(id, 0), lease.history(), 0, 0), Tier.BLOOM);
      }
      lookups.add(lookup);
    }
    return lookups;
  }

  /**
   * What passes the test was fresh when the last lease began. What fails it, at some time before.
   */
  private Optional<List<Reading>> readStale(List<AccountId> ids, long maxSeconds) {
    Lease lease = freshness.lastLease();
    List<Lookup> lookups = askMemory(ids, lease, Long.MIN_VALUE);
    Lookup.askRedis(tiers, Lookup.unanswered(lookups));
    long leaseAge = lease.ageNanos(time.nanos(), time.millis());
    List<Reading> readings = new ArrayList<>();
    for (Lookup lookup : lookups) {
      long age = leaseAge;
      if (!lookup.isAnswered()) {
        Cached outdated = tiers.near().get(lookup.id);
        if (outdated == null
            || outdated.history() != lease.history()
            || outdated.confirmedAt().isEmpty()
            || freshness.sleptSince(outdated.confirmedAt().getAsLong())) {
          return Optional.empty();
        }
        age += Math.max(0, lease.notedNanos() - outdated.confirmedAt().getAsLong());
        lookup.accept(outdated, Tier.NEAR);
      }
      long seconds = TimeUnit.NANOSECONDS.toSeconds(age) + 1;
      if (seconds > maxSeconds) {
        return Optional.empty();
      }
      readings.add(
          new Reading(lookup.reading().value(), lookup.reading().tier(), OptionalLong.of(seconds)));
    }
    return Optional.of(readings);
  }
}
