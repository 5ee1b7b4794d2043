package org.balanceservice.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.balanceservice.bench.Wrk.Outcome;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.Unchecked;
import tools.jackson.databind.JsonNode;

/**
 * Kills Redis under the 99/1 load, freezes it, and cuts one instance off from it. The load never
 * pauses, because a pause would give the JIT compiler free time to mend what the outage made it
 * throw away.
 */
final class RedisOutage {
  private static final int SECONDS_BEFORE = 10;
  private static final int SECONDS_AWAY = 12;
  private static final int SECONDS_AFTER = 14;
  private static final int SPARE_SECONDS = 8;
  private static final int GOAL_SECONDS = 10;

  /** One good second may be noise. */
  private static final int HELD_SECONDS = 3;

  private record Fault(String name, Runnable begin, Runnable end) {}

  /** The reads that succeeded in each second. */
  private record Course(Fault fault, List<Long> before, List<Long> away, List<Long> after) {
    OptionalInt secondsUntilBack() {
      double bar = 0.9 * median(before);
      return IntStream.rangeClosed(0, after.size() - HELD_SECONDS)
          .filter(second -> Collections.min(after.subList(second, second + HELD_SECONDS)) >= bar)
          .map(second -> second + 1)
          .findFirst();
    }
  }

  private RedisOutage() {}

  static void measure(Options options, Lab lab, Report report) {
    String setting = "two instances";
    try (var redis = RedisServer.start();
        var link = TcpProxy.to(redis.port());
        var kafka = KafkaBroker.start();
        var database = Tables.forOurs(lab.postgres, options.accounts)) {
      var connections = new HashMap<>(database.settings());
      connections.putAll(redis.settings());
      connections.putAll(kafka.settings());
      List<Fault> faults =
          List.of(
              new Fault("killed", redis::kill, redis::restart),
              new Fault("frozen", redis::freeze, redis::thaw),
              new Fault("cut from one instance", link::refuse, link::restore));
      try (var ours = lab.ours(lab.jdk, connections)) {
        ours.scaleTo(1).addInstance(redis.through(link).settings());
        int warmUp = options.warmUpSeconds / 2 + 1;
        new Trial(ours.scaleTo(2), Load.WRITES, options.connections).run(lab.wrk, warmUp, 1);
        ours.fill();
        int each = SECONDS_BEFORE + SECONDS_AWAY + SECONDS_AFTER;
        List<Supplier<Outcome>> load =
            new Trial(ours, Load.MIXED, options.connections)
                .start(lab.wrk, warmUp + faults.size() * each + SPARE_SECONDS, 1);
        Unchecked.sleep(Duration.ofSeconds(warmUp));
        List<Course> courses = faults.stream().map(fault -> follow(fault, ours)).toList();
        long wrong = load.stream().map(Supplier::get).mapToLong(Outcome::wrong).sum();
        courses.forEach(course -> report.add(recovery(course, setting)));
        courses.forEach(course -> report.add(kept(course)));
        report.add(failures(courses, wrong, setting));
        for (Fault fault : faults) {
          report.add(loneWrite(fault, ours, lab, options));
        }
      }
    }
  }

  private static Course follow(Fault fault, Deployment ours) {
    List<Long> before = rates(SECONDS_BEFORE, ours);
    fault.begin().run();
    List<Long> away = rates(SECONDS_AWAY, ours);
    fault.end().run();
    List<Long> after = rates(SECONDS_AFTER, ours);
    Progress.say(
        "Redis %s, reads/s before %s, away %s, after %s", fault.name(), before, away, after);
    return new Course(fault, before, away, after);
  }

  private static Finding kept(Course course) {
    double share = (double) median(course.away()) / median(course.before());
    return new Finding(
        "Throughput with Redis " + course.fault().name(),
        Finding.times(share) + " our own with Redis",
        "0.8×",
        share >= 0.8);
  }

  /** Each write comes after a rest, and so finds the instances polling at their slowest. */
  private static Finding loneWrite(Fault fault, Deployment ours, Lab lab, Options options) {
    fault.begin().run();
    Unchecked.sleep(Duration.ofSeconds(2));
    double steady = LoneWrite.millis(ours, lab, options);
    double rested =
        Result.median(
            IntStream.range(0, 7)
                .mapToDouble(
                    n -> {
                      Unchecked.sleep(Duration.ofMillis(1200 + 7L * n));
                      var watch = new Stopwatch();
                      ours.first().api().put(String.valueOf(Tables.ID_BASE + 1), "1").expect(200);
                      return watch.seconds() * 1e3;
                    }));
    fault.end().run();
    ours.scaleTo(2);
    return new Finding(
        "A lone write with Redis " + fault.name(),
        "%.1f ms, and %.1f ms on an idle fleet".formatted(steady, rested),
        "under 50 ms",
        Math.max(steady, rested) < 50);
  }

  private static Finding recovery(Course course, String setting) {
    OptionalInt back = course.secondsUntilBack();
    return new Finding(
        "Redis %s, %s".formatted(course.fault().name(), setting),
        "%,d reads/s before, %,d without it; back to 90%% %s, and at %.0f%% after %d s"
            .formatted(
                median(course.before()),
                median(course.away()),
                back.isPresent()
                    ? "within " + back.getAsInt() + " s"
                    : "not within " + SECONDS_AFTER + " s",
                100.0
                    * median(course.after().subList(GOAL_SECONDS, SECONDS_AFTER))
                    / median(course.before()),
                GOAL_SECONDS),
        "within " + GOAL_SECONDS + " s",
        back.orElse(Integer.MAX_VALUE) <= GOAL_SECONDS);
  }

  /** Every wrong answer of the run, a write's too, counts as a read that failed in an outage. */
  private static Finding failures(List<Course> courses, long wrong, String setting) {
    long succeeded =
        courses.stream().flatMap(course -> course.away().stream()).mapToLong(n -> n).sum();
    return new Finding(
        "Reads without Redis, " + setting,
        "%,d succeeded and %,d failed".formatted(succeeded, wrong),
        "99.9%",
        succeeded > 0 && succeeded >= 999 * wrong);
  }

  private static List<Long> rates(int seconds, Deployment ours) {
    var rates = new ArrayList<Long>();
    long before = reads(ours);
    for (int second = 0; second < seconds; second++) {
      var watch = new Stopwatch();
      Unchecked.sleep(Duration.ofSeconds(1));
      long now = reads(ours);
      rates.add(Math.round((now - before) / watch.seconds()));
      before = now;
    }
    return rates;
  }

  private static long reads(Deployment ours) {
    long reads = 0;
    for (Server server : ours.servers()) {
      JsonNode tiers = server.api().status().required("reads");
      reads +=
          Stream.of("near", "redis", "database").mapToLong(t -> tiers.required(t).asLong()).sum();
    }
    return reads;
  }

  private static long median(List<Long> values) {
    return Math.round(Result.median(values.stream().mapToDouble(n -> n)));
  }
}
