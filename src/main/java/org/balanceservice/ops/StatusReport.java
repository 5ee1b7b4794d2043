package org.balanceservice.ops;

import java.lang.management.ManagementFactory;
import org.balanceservice.cache.Gate;
import org.balanceservice.cache.NearCache;
import org.balanceservice.cache.ReadCounts;
import org.balanceservice.cache.RedisHealth;
import org.balanceservice.cache.Tiers;
import org.balanceservice.cache.WarmUp;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Heartbeat;
import org.balanceservice.cache.freshness.Settlement;
import org.balanceservice.cache.invalidation.Retries;
import org.balanceservice.db.Database;
import org.balanceservice.db.LoadLimit;
import org.balanceservice.ledger.bulk.ImportProgress;
import org.balanceservice.ledger.commit.WriteCounts;
import org.balanceservice.settings.BalanceSettings;
import org.springframework.stereotype.Component;

/** Gathers the {@link Status} from memory, so that it can be had in any outage. */
@Component
public record StatusReport(
    BalanceSettings settings,
    Readiness readiness,
    Freshness freshness,
    Heartbeat heartbeat,
    Tiers tiers,
    ReadCounts reads,
    Rates rates,
    WarmUp warmUp,
    RedisHealth redis,
    Database database,
    LoadLimit loads,
    WriteCounts writes,
    Retries retries,
    ImportProgress imports) {

  public Status now() {
    Gate.Fill fill = tiers.gate().fill();
    NearCache near = tiers.near();
    long self = heartbeat.member();
    return new Status(
        heartbeat.options().name(),
        readiness.isReady(),
        ManagementFactory.getRuntimeMXBean().getUptime() / 1000,
        new Status.LeaseState(settings.lease().toMillis(), freshness.isHeld(), freshness.lapses()),
        heartbeat.members().stream()
            .map(
                member ->
                    new Status.MemberState(
                        Long.toString(member.id()), member.name(), member.id() == self))
            .toList(),
        Status.Reads.of(reads),
        new Status.Writes(
            writes.committed.sum(),
            writes.acknowledged(Settlement.Outcome.CONFIRMED).sum(),
            writes.acknowledged(Settlement.Outcome.WAITED_OUT).sum()),
        rates.latest(),
        warmUp.unfinished(),
        new Status.GateState(
            !settings.bloom().enabled() ? "off" : fill.closed() ? "closed" : "open",
            fill.ids(),
            fill.capacity(),
            fill.share(),
            fill.builds()),
        new Status.NearState(near.isOn() ? "on" : "off", near.size(), near.capacity()),
        redis.status(),
        new Status.DatabaseState(
            database.dialect().label(),
            reads.loads.sum(),
            loads.active(),
            loads.max(),
            loads.shed() + reads.shed.sum(),
            reads.lockWaits.sum()),
        retries.status(),
        imports.stage(),
        imports.last());
  }
}
