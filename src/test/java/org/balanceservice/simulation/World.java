package org.balanceservice.simulation;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/**
 * All that surrounds the instances of one run. A scripted test uses a calm one, in which nothing
 * happens until the test makes it happen.
 */
public final class World implements AutoCloseable {
  private static final double STALLS_AT_SLOW_POINTS = 0.3;
  private static final double STALLS_ELSEWHERE = 0.0005;

  enum Side {
    BEFORE,
    AFTER
  }

  private record Point(String activity, String call, Side side) {}

  final Scheduler scheduler = new Scheduler();
  final Dice dice;
  final Sabotage sabotage;
  final Network network = new Network(this);
  final UntrustedRedis redis = new UntrustedRedis(this);
  final Map<String, Long> counts = new HashMap<>();
  final Checker checker = new Checker();
  Weather weather = Weather.CALM;

  /** Where the database does things of its own. */
  final Host servers;

  private final Map<Point, Double> stallChances = new HashMap<>();
  private final List<String> trace;
  private Database database = new Database(this);
  private int started;

  public World() {
    this(0, Sabotage.NONE, null);
  }

  /** With no list to trace to, nothing is traced. */
  World(long seed, Sabotage sabotage, List<String> trace) {
    this.dice = new Dice(seed);
    this.sabotage = sabotage;
    this.trace = trace;
    this.servers = new Host(this, "server");
  }

  public Database database() {
    return database;
  }

  /** An instance that has not beaten yet. */
  public Node node(Node.Settings settings) {
    return new Node(this, new Host(this, "node" + ++started), settings);
  }

  /** Replaces the database with one that lacks the last commits. */
  public void failOver(int lostCommits) {
    database = database.failOver(lostCommits);
  }

  /** Loses every notice from now on. */
  public void loseNotices() {
    network.down = true;
  }

  public void advance(Duration time) {
    scheduler.sleep(time.toNanos());
  }

  @Override
  public void close() {
    scheduler.close();
  }

  boolean isCalm() {
    return weather.slowPoints() == 0;
  }

  /** Each seed picks its own slow points, so that a rare race gets many tries in some runs. */
  long pauseAt(String call, Side side) {
    if (isCalm()) {
      return 0;
    }
    double chance =
        stallChances.computeIfAbsent(
            new Point(scheduler.kind(), call, side),
            point -> dice.chance(weather.slowPoints()) ? STALLS_AT_SLOW_POINTS : STALLS_ELSEWHERE);
    return dice.chance(chance) ? dice.nanosUpTo(weather.longestPause()) : 0;
  }

  long latency() {
    return dice.nanosUpTo(weather.latency());
  }

  void count(String event) {
    counts.merge(event, 1L, Long::sum);
  }

  void trace(Host host, Supplier<String> step) {
    if (trace != null) {
      trace.add(
          String.format(
              Locale.ROOT,
              "%10.6f %-7s %-9s %s",
              scheduler.now() / 1e9,
              host.name,
              scheduler.kind(),
              // An array prints its address, which no two runs share.
              step.get().replaceAll("\\[B@\\w+", "bytes")));
    }
  }
}
