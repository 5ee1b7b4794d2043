package org.balanceservice.bench;

import static java.util.Comparator.comparingDouble;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;

/** Two instances of each target, with more accounts than their near caches have room for. */
final class BeyondMemory implements AutoCloseable {
  private static final int REFILL_SECONDS = 10;

  /** A near cache this small finds its own contents within a warm-up. */
  private static final int FEW_ENTRIES = 10_000;

  /** An idle connection of PostgreSQL's reports its counts up to ten seconds late. */
  private static final Duration UNTIL_COUNTED = Duration.ofSeconds(11);

  private final Options options;
  private final Lab lab;
  private final Report report;
  private final int accounts;
  private final int nearEntries;
  private final Wrk wrk;
  private final Map<Target, TestDatabase> databases = new EnumMap<>(Target.class);
  private final Map<Target, Deployment> fleets = new EnumMap<>(Target.class);

  private BeyondMemory(Options options, Lab lab, Report report, int accounts, int nearEntries) {
    this.options = options;
    this.lab = lab;
    this.report = report;
    this.accounts = accounts;
    this.nearEntries = nearEntries;
    wrk = new Wrk(accounts);
    for (Target target : options.targets.stream().filter(Target::caches).toList()) {
      TestDatabase database =
          target.isPeer()
              ? Tables.forPeer(lab.postgres, accounts)
              : Tables.forOurs(lab.postgres, accounts);
      databases.put(target, database);
      fleets.put(target, lab.confined(target, database, "1g", nearEntries));
    }
  }

  /** Forty accounts for each near entry. */
  static void tiers(Options options, Lab lab, Report report) {
    try (var section = new BeyondMemory(options, lab, report, 400_000, 10_000)) {
      if (options.loads.contains(Load.FIRST_READS)) {
        section.compare(Load.FIRST_READS, 2);
      }
      if (options.loads.contains(Load.REFILL)) {
        section.refill();
      }
      if (options.loads.contains(Load.FROM_REDIS)) {
        section.fill();
        section.compare(Load.FROM_REDIS, 3);
      }
    }
  }

  /** As many near entries as ours keeps in such a heap. */
  static void millions(Options options, Lab lab, Report report) {
    try (var section = new BeyondMemory(options, lab, report, 5_000_000, 700_000)) {
      section.fill();
      section.compileWrites();
      section.compare(Load.WIDE_MIXED, 3);
    }
  }

  /**
   * Puts every account into Redis, and then the busiest into each near cache. The instance that has
   * read them all is replaced, since its near cache is full and would admit few of the busiest.
   */
  private void fill() {
    for (Deployment fleet : fleets.values()) {
      Progress.say("%s: filling", fleet.target.title);
      if (fleet.servers().isEmpty()) {
        fleet.scaleTo(1);
      }
      Deployment.fillInBulk(fleet.first(), accounts);
      if (nearEntries > FEW_ENTRIES) {
        fleet.scaleTo(3).stopFirst();
      }
      fleet.scaleTo(2).servers().forEach(server -> Deployment.fillInBulk(server, nearEntries));
    }
  }

  /**
   * At one request in a hundred, the code of a write would take minutes to compile. These go to few
   * accounts, so that they empty nobody's caches.
   */
  private void compileWrites() {
    Meter meter = new Meter(options, new Wrk(1000), report);
    fleets.forEach(
        (target, fleet) ->
            meter.warmUp(
                new Trial(fleet, Load.WRITES, options.connections), target.title + ", writes"));
  }

  private void compare(Load load, double goal) {
    List<Trial> trials =
        fleets.values().stream()
            .map(fleet -> new Trial(fleet.scaleTo(2), load, options.connections))
            .toList();
    List<Result> row =
        new Meter(options, wrk, report).measure("%,d accounts".formatted(accounts), trials);
    var peer = row.stream().filter(one -> one.target().isPeer()).max(comparingDouble(Result::rate));
    for (Result ours : row) {
      if (ours.target() == Target.OURS && peer.isPresent()) {
        double ratio = ours.rate() / peer.get().rate();
        report.add(Finding.ratio(ours, ratio, peer.get().target().title, goal));
      }
    }
  }

  /** What the database is asked while a fleet fills its caches from empty, under skewed reads. */
  private void refill() {
    fleets.values().forEach(fleet -> fleet.scaleTo(2).flush());
    Map<Target, Long> before = transactions();
    Map<Target, Sample> runs = new EnumMap<>(Target.class);
    fleets.forEach(
        (target, fleet) ->
            runs.put(
                target,
                new Trial(fleet, Load.REFILL, options.connections).run(wrk, REFILL_SECONDS, 1)));
    Map<Target, Long> after = transactions();
    runs.forEach(
        (target, run) -> {
          double queries = after.getOrDefault(target, 0L) - before.getOrDefault(target, 0L);
          report.add(
              Finding.of(
                  Load.REFILL.title + ", " + target.title,
                  "%,.0f queries a second for %,.0f reads a second; p99 %.1f ms; %,d wrong"
                      .formatted(
                          queries / REFILL_SECONDS, run.rate(), run.p99Millis(), run.wrong())));
        });
  }

  /** Each query of each target is one transaction. */
  private Map<Target, Long> transactions() {
    Unchecked.sleep(UNTIL_COUNTED);
    String query = "select xact_commit from pg_stat_database where datname = current_database()";
    Map<Target, Long> counts = new EnumMap<>(Target.class);
    databases.forEach((target, database) -> counts.put(target, database.number(query)));
    return counts;
  }

  @Override
  public void close() {
    fleets.values().forEach(Deployment::close);
    databases.values().forEach(TestDatabase::close);
    lab.redis.commands().flushall();
  }
}
