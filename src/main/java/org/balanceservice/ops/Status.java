package org.balanceservice.ops;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.balanceservice.cache.ReadCounts;
import org.balanceservice.cache.RedisHealth;
import org.balanceservice.cache.Tier;
import org.balanceservice.cache.WarmUpProgress;
import org.balanceservice.cache.invalidation.Retries;
import org.balanceservice.ledger.bulk.ImportProgress;
import org.jspecify.annotations.Nullable;

/** One instance's view of itself and its fleet. Counts run from its start. */
public record Status(
    String name,
    boolean ready,
    long uptimeSeconds,
    LeaseState lease,
    List<MemberState> members,
    Reads reads,
    Writes writes,
    Rates.PerSecond perSecond,
    List<WarmUpProgress> warmUps,
    GateState gate,
    NearState near,
    RedisHealth.Status redis,
    DatabaseState database,
    Retries.Status retry,
    @JsonProperty("import") ImportProgress.@Nullable Stage importing,
    ImportProgress.@Nullable Ending lastImport) {

  /** Whether this instance may answer reads now, and how often it could not. */
  public record LeaseState(long lengthMillis, boolean held, long lapses) {}

  /** The id is text because it does not fit a JavaScript number. */
  public record MemberState(String id, String name, boolean self) {}

  /** Accounts by what answered. */
  public record Reads(
      long bloom, long near, long redis, long database, long stale, long unavailable) {
    static Reads of(ReadCounts counts) {
      return new Reads(
          counts.read(Tier.BLOOM).sum(),
          counts.read(Tier.NEAR).sum(),
          counts.read(Tier.REDIS).sum(),
          counts.read(Tier.DATABASE).sum(),
          counts.stale.sum(),
          counts.unavailable.sum());
    }

    long total() {
      return bloom + near + redis + database + stale + unavailable;
    }
  }

  /** Changes, by whether their acknowledgement had to wait out a lease. */
  public record Writes(long committed, long confirmed, long waitedOut) {}

  /** The gate is closed when it filters, open while it is built, or off. */
  public record GateState(String state, long ids, long capacity, double fill, long builds) {}

  /** The near cache is on or off. */
  public record NearState(String state, long entries, long capacity) {}

  /** Loads count accounts. Active loads count queries. */
  public record DatabaseState(
      String kind, long loads, int activeLoads, int maxLoads, long shed, long lockWaits) {}
}
