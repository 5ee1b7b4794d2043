package org.balanceservice.bench;

import static java.util.Comparator.comparingDouble;
import static org.balanceservice.bench.Target.JETCACHE;
import static org.balanceservice.bench.Target.OURS;
import static org.balanceservice.bench.Target.REDISSON;
import static org.balanceservice.bench.Target.SPRING_CACHE;

import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The sections that run under wrk, each with its goals. */
final class Throughput {
  private static final double NO_GOAL = 0;
  private static final int BATCH_SIZE = 100;

  private final Options options;
  private final Lab lab;
  private final Report report;
  final Meter meter;

  Throughput(Options options, Lab lab, Report report) {
    this.options = options;
    this.lab = lab;
    this.report = report;
    meter = new Meter(options, lab.wrk, report);
  }

  /** The loads that need no cached account go first, so that the caches are filled only once. */
  void headline() {
    Target[] services = Target.values();
    judge(measure(Load.MADE_UP, "", this::alone, services), JETCACHE::equals, 15);
    judge(measure(Load.WRITES, "", this::alone, services), JETCACHE::equals, 4);
    judge(measure(Load.READS, "", this::alone, services), Target::isPeer, 3);
    List<Result> mixed = measure(Load.MIXED, "", this::alone, services);
    judge(mixed, Target::isPeer, 3);
    fastest(mixed, OURS::equals)
        .ifPresent(ours -> fastest(mixed, Target::isPeer).ifPresent(peer -> judgeTail(ours, peer)));
  }

  /** How much of the lead is HTTP, and how much is the cache. */
  void fastPath() {
    Target rival = rival();
    Map<String, String> off = Map.of("balance.fast-path", "false");
    try (var fastPeer = lab.peer(rival, lab.jdk, true);
        var plain = lab.ours(lab.jdk, Tables.forOurs(lab.postgres, options.accounts), off)) {
      Function<Target, Deployment> bothFast = t -> t == OURS ? alone(t) : fastPeer.scaleTo(1);
      Function<Target, Deployment> bothPlain = t -> t == OURS ? plain.scaleTo(1) : alone(t);
      for (Load load : List.of(Load.READS, Load.MIXED)) {
        judge(
            measure(load, "both with a fast path", bothFast, OURS, rival), Target::isPeer, NO_GOAL);
      }
      judge(
          measure(Load.READS, "both on Spring MVC", bothPlain, OURS, rival),
          Target::isPeer,
          NO_GOAL);
    }
  }

  void jwt() {
    try (var withTokens = lab.oursWithTokens()) {
      compare(Load.READS, "with a JWT", withTokens.scaleTo(1), "a key", alone(OURS), 0.9);
    }
  }

  void release() {
    if (options.releasedJar == null) {
      report.add(Finding.of("The released jar", "not run: needs --released-jar"));
      return;
    }
    List<String> jar = List.of("-jar", options.releasedJar.toAbsolutePath().toString());
    String name = "the released jar";
    try (var released = lab.ours(jar, Tables.forRelease(lab.postgres, options.accounts))) {
      for (Load load : List.of(Load.WRITES, Load.MIXED, Load.PACED)) {
        compare(load, "two instances", lab.standing(OURS, 2), name, released.scaleTo(2), NO_GOAL);
      }
      for (Load load : List.of(Load.READS, Load.MIXED, Load.WRITES)) {
        compare(load, "one instance", alone(OURS), name, released.scaleTo(1), NO_GOAL);
      }
    }
  }

  /** Two deployments of ours. The row lists them in this order. */
  private void compare(
      Load load, String setting, Deployment first, String name, Deployment second, double goal) {
    List<Result> results =
        meter.measure(
            setting + " and then " + name,
            List.of(
                new Trial(first, load, options.connections),
                new Trial(second, load, options.connections)));
    if (results.size() == 2) {
      double ratio = results.get(0).rate() / results.get(1).rate();
      report.add(Finding.ratio(results.get(0), ratio, name, goal));
    }
  }

  void connections() {
    for (int count : List.of(8, 1000)) {
      String setting = "%,d connections".formatted(count);
      List<Trial> trials = trials(Load.READS, count, this::alone, OURS, rival());
      judge(meter.measure(setting, trials), Target::isPeer, NO_GOAL);
    }
  }

  void uniform() {
    judge(measure(Load.UNIFORM, "", this::alone, OURS, rival()), Target::isPeer, NO_GOAL);
  }

  void batch() {
    var trials = new ArrayList<>(trials(Load.BATCH, options.connections, this::alone, OURS));
    if (trials.isEmpty()) {
      return;
    }
    trials.add(new Trial(alone(OURS), Load.READS, options.connections));
    List<Result> results = meter.measure("", trials);
    if (results.size() == 2) {
      Result batches = results.get(0);
      double accounts = batches.rate() * Math.min(BATCH_SIZE, options.accounts);
      double ratio = accounts / results.get(1).rate();
      report.add(Finding.ratio(batches, ratio, "our single GET, per account", 10));
    }
  }

  /** Writes go first. At one request in a hundred, their code would take minutes to compile. */
  void fleet() {
    Function<Target, Deployment> pair = target -> lab.standing(target, 2);
    for (Load load : List.of(Load.WRITES, Load.READS)) {
      judge(
          measure(load, "two instances", pair, OURS, JETCACHE, REDISSON), Target::isPeer, NO_GOAL);
    }
    judge(
        measure(Load.MIXED, "two instances", pair, OURS, JETCACHE, REDISSON), Target::isPeer, 2.5);
    for (Result paced : measure(Load.PACED, "two instances", pair, OURS)) {
      double median = paced.median(Sample::p50Millis);
      report.add(
          new Finding(
              "Median write, two instances",
              "%.1f ms at %,.0f requests/s".formatted(median, paced.rate()),
              "under 10 ms",
              median < 10 && paced.wrong() == 0));
    }
  }

  void nearOff() {
    Map<String, String> off = Map.of("balance.cache.near-size", "0");
    try (var ours = lab.ours(lab.jdk, Tables.forOurs(lab.postgres, options.accounts), off)) {
      Function<Target, Deployment> deploy = t -> t == OURS ? ours.scaleTo(1) : alone(t);
      judge(measure(Load.READS, "near cache off", deploy, OURS, SPRING_CACHE), Target::isPeer, 2);
    }
  }

  void cold() {
    judge(measure(Load.COLD, "", this::alone, OURS, JETCACHE), Target::isPeer, 2);
  }

  void adjustments() {
    measure(Load.ADJUSTMENTS, "", this::alone, OURS);
    measure(Load.HOT_ADJUSTMENTS, "", this::alone, OURS);
  }

  void history() {
    Function<Target, Deployment> withHistory =
        target -> {
          Deployment ours = alone(target);
          Tables.addHistory(lab.ourDatabase());
          ours.disturb();
          return ours;
        };
    measure(Load.HISTORY, "", withHistory, OURS);
  }

  void embedded() {
    try (var ours = lab.ours(lab.jdk, Map.of()).scaleTo(1)) {
      var accounts = BodyPublishers.ofString(Tables.csv(options.accounts, "1000.00"));
      ours.first().api().send("POST", "/admin/import", "text/csv", accounts).expect(200);
      for (Load load : List.of(Load.WRITES, Load.READS, Load.MIXED)) {
        measure(load, "embedded H2", target -> ours.scaleTo(1), OURS);
      }
    }
  }

  void otherJava() {
    if (options.otherJavaHome == null) {
      report.add(Finding.of("Another Java", "not run: needs --other-java-home"));
      return;
    }
    Jdk jdk = Jdk.at(options.otherJavaHome);
    Target rival = rival();
    try (var ours = lab.another(OURS, jdk);
        var peer = lab.another(rival, jdk)) {
      Function<Target, Deployment> deploy = target -> (target == OURS ? ours : peer).scaleTo(1);
      for (Load load : List.of(Load.READS, Load.MIXED)) {
        judge(measure(load, "Java " + jdk.version(), deploy, OURS, rival), Target::isPeer, NO_GOAL);
      }
    }
  }

  private Deployment alone(Target target) {
    return lab.standing(target, 1);
  }

  /** The peer that read fastest in the headline. Without one, the first that was asked for. */
  private Target rival() {
    return report.headline().stream()
        .filter(row -> row.get(0).load() == Load.READS)
        .flatMap(row -> fastest(row, Target::isPeer).stream())
        .map(Result::target)
        .findFirst()
        .or(() -> options.targets.stream().filter(Target::isPeer).findFirst())
        .orElse(JETCACHE);
  }

  private List<Result> measure(
      Load load, String setting, Function<Target, Deployment> deploy, Target... targets) {
    return meter.measure(setting, trials(load, options.connections, deploy, targets));
  }

  /** Deploys only what the options ask for. */
  private List<Trial> trials(
      Load load, int connections, Function<Target, Deployment> deploy, Target... targets) {
    var trials = new ArrayList<Trial>();
    for (Target target : targets) {
      if (options.loads.contains(load) && options.targets.contains(target)) {
        report.attempt(
            "Starting " + target.title,
            () -> trials.add(new Trial(deploy.apply(target), load, connections)));
      }
    }
    return trials;
  }

  /** Sets ours against the fastest of the given targets, if both were measured. */
  private void judge(List<Result> row, Predicate<Target> against, double goal) {
    Optional<Result> ours = fastest(row, OURS::equals);
    Optional<Result> peer = fastest(row, against);
    if (ours.isPresent() && peer.isPresent()) {
      double ratio = ours.get().rate() / peer.get().rate();
      report.add(Finding.ratio(ours.get(), ratio, peer.get().target().title, goal));
    }
  }

  private void judgeTail(Result ours, Result peer) {
    double ourTail = ours.median(Sample::p99Millis);
    double peerTail = peer.median(Sample::p99Millis);
    report.add(
        new Finding(
            ours.title() + ": p99",
            "%.2f ms, to %s's %.2f ms".formatted(ourTail, peer.target().title, peerTail),
            "no worse",
            ourTail <= peerTail));
  }

  private static Optional<Result> fastest(List<Result> row, Predicate<Target> among) {
    return row.stream().filter(r -> among.test(r.target())).max(comparingDouble(Result::rate));
  }
}
