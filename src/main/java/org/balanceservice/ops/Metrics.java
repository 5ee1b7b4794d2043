package org.balanceservice.ops;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;
import org.balanceservice.cache.ReadCounts;
import org.balanceservice.cache.Tier;
import org.balanceservice.cache.freshness.Settlement;
import org.balanceservice.db.Database;
import org.balanceservice.ledger.commit.WriteCounts;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Shows the status to Prometheus. Every label has a small, fixed set of values. */
@Component
record Metrics(
    MeterRegistry registry,
    StatusReport report,
    ReadCounts reads,
    WriteCounts writes,
    Database database) {

  @EventListener(ApplicationStartedEvent.class)
  void register() {
    String byTier = "Accounts read, by what answered";
    for (Tier tier : Tier.values()) {
      count("reads", byTier, Tags.of("tier", tier.label()), reads.read(tier));
    }
    count("reads", byTier, Tags.of("tier", "stale"), reads.stale);
    count("reads", byTier, Tags.of("tier", "unavailable"), reads.unavailable);
    count("writes", "Changes committed", Tags.empty(), writes.committed);
    count("loads", "Accounts loaded from the database", Tags.empty(), reads.loads);
    count(
        "lock.waits",
        "Misses that waited for another instance's load",
        Tags.empty(),
        reads.lockWaits);
    count(
        "log.skipped",
        "Lines of history passed over for an invalid id",
        Tags.empty(),
        database.skippedRows());
    for (Settlement.Outcome outcome : Settlement.Outcome.values()) {
      count(
          "acknowledgements",
          "Changes acknowledged",
          Tags.of("outcome", outcome.name().toLowerCase(Locale.ROOT)),
          writes.acknowledged(outcome));
    }
    count(
        "lease.lapses",
        "Leases that ran out before the next began",
        status -> status.lease().lapses());
    count(
        "retry.dead.letters",
        "Malformed records set aside",
        status -> status.retry().deadLetters());
    gauge("loads.active", "Database reads under way", status -> status.database().activeLoads());
    gauge(
        "lease.held",
        "1 while this instance may answer reads",
        status -> status.lease().held() ? 1 : 0);
    gauge("members", "Instances in the fleet", status -> status.members().size());
    gauge("retry.backlog", "Redis deletes awaiting a retry", status -> status.retry().awaiting());
    gauge(
        "retry.oldest.seconds",
        "Age of the oldest delete awaiting a retry",
        status -> status.retry().oldestSeconds());
    gauge("gate.fill", "Share of the Bloom gate's capacity in use", status -> status.gate().fill());
    gauge(
        "gate.open",
        "1 while the Bloom gate is being built",
        status -> status.gate().state().equals("open") ? 1 : 0);
    gauge("near.entries", "Entries in the near cache", status -> status.near().entries());
    gauge(
        "redis.breaker.open",
        "1 while Redis is bypassed",
        status -> status.redis().breaker().endsWith("open") ? 1 : 0);
  }

  private void count(String name, String description, Tags tags, LongAdder counter) {
    FunctionCounter.builder("balance." + name, counter, LongAdder::sum)
        .description(description)
        .tags(tags)
        .register(registry);
  }

  private void count(String name, String description, ToDoubleFunction<Status> value) {
    FunctionCounter.builder("balance." + name, report, source -> value.applyAsDouble(source.now()))
        .description(description)
        .register(registry);
  }

  private void gauge(String name, String description, ToDoubleFunction<Status> value) {
    Gauge.builder("balance." + name, () -> value.applyAsDouble(report.now()))
        .description(description)
        .register(registry);
  }
}
