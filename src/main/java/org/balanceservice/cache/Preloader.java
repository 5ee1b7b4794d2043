package org.balanceservice.cache;

import com.google.common.collect.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Lease;
import org.balanceservice.cache.freshness.Time;

/** Brings ids into the caches ahead of their reads, and does not count them as reads. */
public record Preloader(Freshness freshness, Tiers tiers, FleetLoads loads, Time time) {
  /**
   * Blocks while it loads distinct ids. The result has those that don't exist, once that is
   * settled. An id that can't be read is passed over.
   *
   * @param renew whether an entry that has used up much of its life is loaded again
   */
  public CompletableFuture<List<String>> preload(List<String> ids, boolean renew) {
    Lease lease = freshness.requireLease();
    long expiresAfter = time.millis() + (renew ? tiers.shortestLife() * 3 / 4 : 0);
    List<Lookup> lookups = tiers.askMemory(ids, lease, expiresAfter);
    loads.loadUnlessInRedis(lookups);
    List<Reading> readings =
        lookups.stream()
            .filter(lookup -> !lookup.answer.isCompletedExceptionally())
            .map(lookup -> lookup.answer.join())
            .toList();
    if (renew) {
      // A write renews the near entry, and deletes the one in Redis.
      Map<String, Cached> near = new LinkedHashMap<>();
      readings.stream()
          .filter(reading -> reading.tier() == Tier.NEAR)
          .forEach(reading -> near.put(reading.id(), reading.value()));
      var unused = tiers.store(near, lease);
    }
    List<String> missing =
        readings.stream().filter(one -> !one.value().exists()).map(Reading::id).toList();
    return Tiers.settle(Lists.transform(readings, Reading::value), lease)
        .thenApply(settled -> missing);
  }
}
