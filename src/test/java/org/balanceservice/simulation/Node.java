package org.balanceservice.simulation;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.FleetLoads;
import org.balanceservice.cache.Loader;
import org.balanceservice.cache.Preloader;
import org.balanceservice.cache.ReadCounts;
import org.balanceservice.cache.ReadPath;
import org.balanceservice.cache.Refresher;
import org.balanceservice.cache.Tiers;
import org.balanceservice.cache.freshness.Epoch;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.FleetLog.Line;
import org.balanceservice.cache.freshness.Floors;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.freshness.Heartbeat;
import org.balanceservice.cache.freshness.Messenger;
import org.balanceservice.cache.freshness.Unavailable;
import org.balanceservice.db.Settled;
import org.balanceservice.ledger.commit.WriteCounts;
import org.balanceservice.ledger.commit.WritePath;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.settings.BalanceSettings.Caching;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.balanceservice.support.Spans;
import org.balanceservice.web.Client;

/** One instance: the real classes, wired to simulated ports. */
public final class Node {
  private static final int GATE_CAPACITY = 100;
  private static final Duration AFTER_FAILURE = Duration.ofMillis(50);

  /** What an instance is started with. */
  public record Settings(Duration lease, int maxLines, Floors.Limits floors, Caching caching) {
    public static final Settings USUAL = of(Duration.ofSeconds(1), OnWrite.INVALIDATE);

    public static Settings of(Duration lease, OnWrite onWrite) {
      Duration life = Duration.ofMinutes(10);
      return new Settings(
          lease, 40, new Floors.Limits(life, 100), new Caching(life, life, 100, onWrite));
    }
  }

  public final Host host;
  public final Connection heartbeatPool;
  public final Connection requestPool;
  public final FleetLog log;
  public final Freshness freshness;
  public final Heartbeat heartbeat;
  public final Tiers tiers;
  public final Refresher refresher;
  public final Preloader preloader;
  public final ReadPath reads;
  public final Settled settled;
  public final WritePath writes;
  public final ReadCounts readCounts = new ReadCounts();
  public final WriteCounts writeCounts = new WriteCounts(nanos -> {});
  final Duration lease;
  final MemoryAccounts accounts;

  private final World world;
  private boolean stopping;

  Node(World world, Host host, Settings settings) {
    this.world = world;
    this.host = host;
    lease = settings.lease;
    heartbeatPool = new Connection(world, host);
    requestPool = new Connection(world, host);
    log = new MemoryFleetLog(world, heartbeatPool, lease);
    accounts = new MemoryAccounts(world, requestPool);
    UntrustedRedis.Client redis = world.redis.new Client(host);
    Messenger messenger = world.network.messengerOf(host);
    tiers = new Tiers(redis, settings.caching, host, world.dice::fraction);
    freshness = new Freshness(host, lease, new PausingObserver());
    var options = new Heartbeat.Options(host.name, lease, settings.maxLines, settings.floors);
    heartbeat = new Heartbeat(freshness, log, messenger, host, world.dice::id, options);
    messenger.listen(heartbeat::hear);
    FleetLoads loads =
        new FleetLoads(
            tiers, redis, () -> heartbeat.members().size() == 1, accounts, host, readCounts);
    Loader loader = new Loader(loads, work -> host.start("loader", 0, work), host, readCounts);
    refresher = new Refresher(freshness, loads);
    preloader = new Preloader(freshness, tiers, loads, host);
    reads = new ReadPath(freshness, tiers, loader, refresher, host, readCounts, Spans.NONE);
    settled = new Settled(freshness);
    OnWrite policy = settings.caching.onWrite();
    writes = new WritePath(freshness, accounts, tiers, redis, policy, host, writeCounts);
  }

  /** Beats once, and returns the pause before the next beat. */
  public Duration beat() {
    return heartbeat.beat();
  }

  /** From now on the heartbeat runs by itself, as {@code Membership} runs it. */
  public void keepBeating() {
    host.start(
        "heartbeat",
        0,
        () -> {
          while (!stopping) {
            try {
              heartbeat.rest(heartbeat.beat());
            } catch (Refusal | Unavailable | OutOfMemoryError e) {
              host.sleep(AFTER_FAILURE);
            }
          }
        });
  }

  /** Gives up the lease and leaves, without waiting for a beat that is under way. */
  public void stop() {
    stopping = true;
    heartbeat.stop();
    heartbeat.leave();
  }

  /** Loads what it must, if that takes no time. The result ends once that is settled. */
  CompletableFuture<List<Shown>> ask(AccountId... ids) {
    CompletableFuture<List<Shown>> answer = ask(List.of(ids), OptionalLong.empty());
    world.scheduler.runWhatIsDue();
    return answer;
  }

  /** There is a point to stall before each id, since between two lookups in memory lies no port. */
  CompletableFuture<List<Shown>> ask(List<AccountId> ids, OptionalLong maxStale) {
    return reads
        .read(Lists.transform(ids, id -> host.call("next id", id::value)), maxStale)
        .thenApply(Shown::all);
  }

  Shown read(AccountId id) {
    return host.join(ask(id)).get(0);
  }

  /** Commits a new balance. The result is its acknowledgement. */
  public CompletableFuture<?> write(AccountId id) {
    return writes.write(List.of(world.database().newBalance(id, Preconditions.NONE, Memo.NONE)));
  }

  /** The member rows as the database has them now. */
  public List<FleetLog.Member> rows() {
    return List.copyOf(world.database().fleet.members.values());
  }

  /** As the {@code GateKeeper} does it. */
  public void buildGate() {
    Epoch epoch = freshness.requireLease().epoch();
    Runnable settle =
        world.sabotage == Sabotage.GATES_CLOSE_UNSETTLED
            ? () -> {}
            : () -> host.join(epoch.settlement().settle());
    tiers.gate().build(GATE_CAPACITY, accounts.scan(epoch.timeline()), settle);
  }

  private final class PausingObserver implements Freshness.Observer {
    @Override
    public void changed(Line line, long timeline, long ticket) {
      Line told =
          world.sabotage == Sabotage.LINES_LOOK_SETTLED
              ? new Line(0, line.change(), line.body())
              : line;
      host.run("changed", () -> tiers.changed(told, timeline, ticket));
    }

    @Override
    public void reset() {
      world.trace(host, () -> "resets");
      host.run("reset", tiers::reset);
    }
  }
}
