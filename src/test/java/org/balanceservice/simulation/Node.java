package org.balanceservice.simulation;

import com.google.common.collect.AbstractIterator;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.AccountSink;
import org.balanceservice.account.AccountSource;
import org.balanceservice.account.Write;
import org.balanceservice.cache.Tiers;
import org.balanceservice.freshness.Acknowledger;
import org.balanceservice.freshness.Floors;
import org.balanceservice.freshness.Freshness;
import org.balanceservice.freshness.Heartbeat;
import org.balanceservice.freshness.Ledger;
import org.balanceservice.freshness.LogUpkeep;
import org.balanceservice.freshness.Messenger;
import org.balanceservice.freshness.Roster;
import org.balanceservice.service.Loader;
import org.balanceservice.service.ReadPath;
import org.balanceservice.service.Reading;
import org.balanceservice.service.Refresher;
import org.balanceservice.service.Tally;
import org.balanceservice.service.WritePath;
import org.balanceservice.settings.BalanceSettings.Caching;
import org.balanceservice.settings.BalanceSettings.OnWrite;

/** One instance: the real classes, wired to simulated ports. */
public final class Node {
  private static final int UPKEEP_BATCH = 5;
  private static final int GATE_CAPACITY = 100;
  private static final int SCAN_PAGE = 3;

  /** What an instance is started with. */
  public record Settings(Duration lease, int maxEntries, Floors.Limits floors, Caching caching) {
    public static final Settings USUAL = of(Duration.ofSeconds(1), OnWrite.INVALIDATE);

    public static Settings of(Duration lease, OnWrite onWrite) {
      Duration life = Duration.ofMinutes(10);
      return new Settings(
          lease, 10, new Floors.Limits(life, 100), new Caching(life, life, 100, onWrite));
    }
  }

  public final Host host;
  public final Connection connection;
  public final Freshness freshness;
  public final Heartbeat heartbeat;
  public final Roster roster;
  public final LogUpkeep upkeep;
  public final Acknowledger acknowledger;
  final Database database;
  final Tally tally = new Tally();
  final Tiers tiers;
  final Refresher refresher;
  final ReadPath reads;
  final WritePath writes;

  private final World world;

  Node(World world, Host host, Settings settings) {
    this.world = world;
    this.host = host;
    database = world.database;
    connection = new Connection(world, host);
    Ledger ledger = connection.to(Ledger.class, database.ledger());
    UntrustedRedis.Client redis = world.redis.new Client(host);
    Messenger messenger = world.network.messengerOf(host);
    tiers = new Tiers(redis, settings.caching, host, world.dice::fraction);
    freshness = new Freshness(host, new PausingObserver());
    var options =
        new Heartbeat.Options(host.name, settings.lease, settings.maxEntries, settings.floors);
    heartbeat = new Heartbeat(freshness, ledger, host, world.dice::id, options);
    roster = new Roster(ledger, host);
    upkeep = new LogUpkeep(ledger, UPKEEP_BATCH);
    acknowledger = new Acknowledger(freshness, ledger, messenger, host);
    messenger.listen(acknowledger);
    AccountSource source = connection.to(AccountSource.class, database);
    Loader loader =
        new Loader(tiers, redis, () -> roster.members().size() < 2, source, host, tally);
    refresher = new Refresher(freshness, loader);
    reads = new ReadPath(freshness, tiers, loader, refresher, host, tally);
    AccountSink sink = connection.to(AccountSink.class, database);
    OnWrite policy = settings.caching.onWrite();
    writes =
        new WritePath(
            freshness, sink, tiers, redis, acknowledger, policy, host, tally, nanos -> {});
  }

  /** Beats once, and returns the pause before the next beat. */
  public Duration beat() {
    return heartbeat.beat();
  }

  public Reading read(AccountId id) {
    return reads.read(List.of(id), OptionalLong.empty()).get(0);
  }

  /** Commits a new balance. The result is its acknowledgement. */
  public CompletableFuture<?> write(AccountId id) {
    return writes.write(List.of(database.newBalance(id, Write.Conditions.NONE)));
  }

  public void buildGate() {
    tiers.gate().build(GATE_CAPACITY, new Scan());
  }

  /** The bound on how late an unacknowledged change may show here. */
  Duration longestLease() {
    return database.longestLeaseOf(host.name);
  }

  private final class Scan extends AbstractIterator<List<String>> {
    private String last = "";

    @Override
    protected List<String> computeNext() {
      List<String> page = connection.call("scan", () -> database.idsAfter(last, SCAN_PAGE));
      world.trace(host, () -> "scans " + page);
      if (page.isEmpty()) {
        return endOfData();
      }
      last = page.get(page.size() - 1);
      return page;
    }
  }

  private final class PausingObserver implements Freshness.Observer {
    @Override
    public void changed(AccountId id) {
      host.run("changed", () -> tiers.changed(id));
    }

    @Override
    public void reset() {
      world.count("reset");
      world.trace(host, () -> "resets");
      host.run("reset", tiers::reset);
    }
  }
}
