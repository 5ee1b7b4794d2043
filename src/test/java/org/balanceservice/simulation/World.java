package org.balanceservice.simulation;

import java.time.Duration;
import java.util.ArrayList;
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
  Weather weather = Weather.CALM;
  Database database = new Database(this);

  private final Map<Point, Double> stallChances = new HashMap<>();
  private final List<String> trace;
  private int started;

  public World() {
    this(0, Sabotage.NONE, new ArrayList<>());
  }

  /** With no list to trace to, nothing is traced. */
  World(long seed, Sabotage sabotage, List<String> trace) {
    this.dice = new Dice(seed);
    this.sabotage = sabotage;
    this.trace = trace;
  }

  public Database database() {
    return database;
  }

  /** An instance that has not beaten yet. */
  public Node node(Node.Settings settings) {
    return new Node(this, new Host(this, "node" + ++started), settings);
  }

  /** An instance that holds a lease. Those that came before beat once while it looks for them. */
  public Node join(Node.Settings settings, Node... running) {
    Node node = node(settings);
    node.host.after("members", () -> List.of(running).forEach(Node::beat));
    node.beat();
    node.beat();
    return node;
  }

  public void advance(Duration time) {
    scheduler.sleep(time.toNanos());
  }

  @Override
  public void close() {
    scheduler.close();
  }

  boolean isCalm() {
    return weather.equals(Weather.CALM);
  }

  /** Each seed picks its own slow points, so that a rare race gets many tries in some runs. */
  long pauseAt(String call, Side side) {
    if (weather.slowPoints() == 0) {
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
              step.get()));
    }
  }
}
