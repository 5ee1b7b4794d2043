package org.balanceservice.bench;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;

/** What each further instance costs the database and the other instances. */
final class FleetSize {
  private static final int IDLE_SECONDS = 5;
  private static final String STATEMENTS =
      "select coalesce(sum(calls), 0) from pg_stat_statements"
          + " where dbid = (select oid from pg_database where datname = current_database())";

  private FleetSize() {}

  /**
   * Writes go to the first instance, which is warm, and the others only follow the log. A lone
   * write is a group of its own, and so the worst case.
   */
  static void measure(Options options, Lab lab, Meter meter, Report report) {
    meter.measure(
        "alone",
        List.of(new Trial(lab.standing(Target.OURS, 1), Load.WRITES, options.connections)));
    for (int instances : List.of(1, 2, 4)) {
      Deployment ours = lab.standing(Target.OURS, instances);
      write(ours, 1, instances == 1 ? options.seconds : options.warmUpSeconds / 2 + 1, lab);
      for (int connections : List.of(1, options.connections)) {
        String subject = "Writes, instances: %d, connections: %d".formatted(instances, connections);
        report.add(Finding.of(subject, cost(ours, connections, options, lab)));
      }
    }
    lab.standing(Target.OURS, 1);
  }

  private static String cost(Deployment ours, int connections, Options options, Lab lab) {
    List<Server> others = ours.servers().subList(1, ours.servers().size());
    Map<Long, Long> before = databaseCpuNanos(lab.ourDatabase());
    long followers = cpuNanos(others);
    Wrk.Outcome writes = write(ours, connections, options.rounds * options.seconds, lab);
    // Process by process, since one that ends meanwhile takes its time with it.
    long database =
        databaseCpuNanos(lab.ourDatabase()).entrySet().stream()
            .mapToLong(now -> now.getValue() - before.getOrDefault(now.getKey(), 0L))
            .filter(spent -> spent > 0)
            .sum();
    double perWrite = 1e3 * writes.requests();
    return "%,.0f a second, p50 %.2f ms; CPU for each: %.0f µs in PostgreSQL, %.0f µs on each other instance"
        .formatted(
            writes.rate(),
            writes.p50() / 1e3,
            database / perWrite,
            (cpuNanos(others) - followers) / perWrite / Math.max(1, others.size()));
  }

  private static Wrk.Outcome write(Deployment ours, int connections, int seconds, Lab lab) {
    ours.disturb();
    Wrk.Outcome outcome =
        lab.wrk.start(ours.first(), Load.WRITES.script, connections, seconds, 1).get();
    outcome.requireRight();
    return outcome;
  }

  private static long cpuNanos(List<Server> servers) {
    return servers.stream().mapToLong(server -> server.cpuNanos() - server.compilerNanos()).sum();
  }

  /** On a server of its own, since counting statements would slow every other section. */
  static void idle(Options options, Lab lab, Report report) {
    try (PostgresServer counting = PostgresServer.start()) {
      new TestDatabase(counting, "postgres")
          .sql()
          .execute("alter system set shared_preload_libraries = 'pg_stat_statements'");
      counting.restart();
      var jars = new LinkedHashMap<>(Map.of("", System.getProperty("service.jar")));
      if (options.releasedJar != null) {
        jars.put(", the released jar", options.releasedJar.toAbsolutePath().toString());
      }
      jars.forEach(
          (which, jar) -> {
            try (TestDatabase database = counting.newDatabase();
                Deployment pair = lab.ours(List.of("-jar", jar), database).scaleTo(2)) {
              database.sql().execute("create extension pg_stat_statements");
              Unchecked.sleep(Duration.ofSeconds(2));
              long before = database.number(STATEMENTS);
              Unchecked.sleep(Duration.ofSeconds(IDLE_SECONDS));
              double each =
                  (database.number(STATEMENTS) - before)
                      / (double) IDLE_SECONDS
                      / pair.servers().size();
              report.add(
                  Finding.of(
                      "Statements of an idle instance" + which, "%.0f a second".formatted(each)));
            }
          });
    }
  }

  private static Map<Long, Long> databaseCpuNanos(TestDatabase database) {
    long pid =
        database.number("select pid from pg_stat_activity where backend_type = 'checkpointer'");
    return ProcessHandle.of(pid)
        .flatMap(ProcessHandle::parent)
        .orElseThrow()
        .descendants()
        .collect(
            toMap(
                ProcessHandle::pid,
                process -> process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos()));
  }
}
