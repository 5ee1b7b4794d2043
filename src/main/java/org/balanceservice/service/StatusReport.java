package org.balanceservice.service;

import java.util.concurrent.TimeUnit;
import org.balanceservice.cache.Gate;
import org.balanceservice.cache.NearCache;
import org.balanceservice.cache.RedisHealth;
import org.balanceservice.cache.Tiers;
import org.balanceservice.freshness.Acknowledger.Outcome;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Roster;
import org.balanceservice.retry.Deliveries;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.store.Database;
import org.balanceservice.store.LoadLimit;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.stereotype.Component;

/** Gathers the {@link Status} from memory, so that it can be had in any outage. */
@Component
public final class StatusReport {
  private final long startedAt = System.nanoTime();
  private final BalanceSettings settings;
  private final ApplicationAvailability availability;
  private final Freshness freshness;
  private final Roster roster;
  private final Tiers tiers;
  private final Tally tally;
  private final RedisHealth redis;
  private final Database database;
  private final LoadLimit loads;
  private final Deliveries deliveries;
  private final ImportProgress imports;

  StatusReport(
      BalanceSettings settings,
      ApplicationAvailability availability,
      Freshness freshness,
      Roster roster,
      Tiers tiers,
      Tally tally,
      RedisHealth redis,
      Database database,
      LoadLimit loads,
      Deliveries deliveries,
      ImportProgress imports) {
    this.settings = settings;
    this.availability = availability;
    this.freshness = freshness;
    this.roster = roster;
    this.tiers = tiers;
    this.tally = tally;
    this.redis = redis;
    this.database = database;
    this.loads = loads;
    this.deliveries = deliveries;
    this.imports = imports;
  }

  public Status now() {
    Gate.Fill fill = tiers.gate().fill();
    NearCache near = tiers.near();
    long self = freshness.member();
    return new Status(
        availability.getReadinessState() == ReadinessState.ACCEPTING_TRAFFIC,
        TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAt),
        new Status.LeaseState(
            freshness.lastLease().length().toMillis(), freshness.isHeld(), freshness.lapses()),
        roster.members().stream()
            .map(
                member ->
                    new Status.MemberState(
                        Long.toString(member.id()), member.name(), member.id() == self))
            .toList(),
        new Status.Reads(
            tally.read(Tier.BLOOM).sum(),
            tally.read(Tier.NEAR).sum(),
            tally.read(Tier.REDIS).sum(),
            tally.read(Tier.DATABASE).sum(),
            tally.stale.sum(),
            tally.unavailable.sum()),
        new Status.Writes(
            tally.writes.sum(),
            tally.acknowledged(Outcome.CONFIRMED).sum(),
            tally.acknowledged(Outcome.WAITED_OUT).sum()),
        new Status.GateState(
            !settings.bloom().enabled() ? "off" : fill.closed() ? "closed" : "open",
            fill.ids(),
            fill.capacity(),
            fill.share(),
            fill.builds()),
        new Status.NearState(near.isOn() ? "on" : "off", near.size(), near.capacity()),
        redis.status(),
        new Status.DatabaseState(
            database.engine().label(),
            tally.loads.sum(),
            loads.active(),
            loads.max(),
            loads.shed(),
            tally.lockWaits.sum()),
        deliveries.status(),
        imports.stage());
  }
}
