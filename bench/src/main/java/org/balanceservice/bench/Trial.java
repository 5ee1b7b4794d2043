package org.balanceservice.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.balanceservice.bench.Wrk.Outcome;
import tools.jackson.databind.JsonNode;

/** One load on one deployment. With two instances, each has a wrk and half of the connections. */
record Trial(Deployment deployment, Load load, int connections) {
  private static final int PACED_READERS = 20;
  private static final List<String> COUNTERS =
      List.of(
          "/reads/bloom",
          "/reads/near",
          "/reads/redis",
          "/reads/database",
          "/reads/unavailable",
          "/writes/committed",
          "/writes/waitedOut",
          "/database/shed",
          "/lease/lapses");

  Trial withConnections(int count) {
    return new Trial(deployment, load, count);
  }

  Sample run(Wrk wrk, int seconds, int seed) {
    if (load == Load.COLD || load == Load.FIRST_READS) {
      deployment.flush();
    }
    if (load.emptiesCaches()) {
      deployment.disturb();
    }
    Map<String, Long> counters = counters();
    long compilerBefore = total(Server::compilerNanos);
    long cpuBefore = total(Server::cpuNanos);

    List<Supplier<Outcome>> beside =
        load == Load.PACED ? start(wrk, "paced_reads", PACED_READERS, seconds, seed) : List.of();
    List<Outcome> timed = start(wrk, seconds, seed).stream().map(Supplier::get).toList();
    List<Outcome> all = Stream.concat(timed.stream(), beside.stream().map(Supplier::get)).toList();

    long cpu = total(Server::cpuNanos) - cpuBefore;
    long compiler = Math.max(0, total(Server::compilerNanos) - compilerBefore);
    counters().forEach((name, now) -> counters.merge(name, now, (before, after) -> after - before));
    counters.values().removeIf(rise -> rise == 0);
    return new Sample(
        all.stream().mapToDouble(Outcome::rate).sum() * load.operations(),
        timed.stream().mapToLong(Outcome::p50).max().orElseThrow() / 1e3,
        timed.stream().mapToLong(Outcome::p99).max().orElseThrow() / 1e3,
        cpu / 1e3 / all.stream().mapToLong(Outcome::requests).sum() / load.operations(),
        all.stream().mapToLong(Outcome::wrong).sum(),
        compiler / 1e3 / timed.get(0).micros(),
        counters);
  }

  /** Starts the load. Each supplier waits for the end of one wrk. */
  List<Supplier<Outcome>> start(Wrk wrk, int seconds, int seed) {
    int each = load == Load.PACED ? 1 : Math.max(1, connections / deployment.servers().size());
    return start(wrk, load.script, each, seconds, seed);
  }

  private List<Supplier<Outcome>> start(Wrk wrk, String script, int each, int seconds, int seed) {
    var runs = new ArrayList<Supplier<Outcome>>();
    for (Server server : deployment.servers()) {
      runs.add(wrk.start(server, script, each, seconds, seed * 2 + runs.size()));
    }
    return runs;
  }

  private long total(ToLongFunction<Server> measure) {
    return deployment.servers().stream().mapToLong(measure).sum();
  }

  private Map<String, Long> counters() {
    var counts = new LinkedHashMap<String, Long>();
    if (deployment.target == Target.OURS) {
      for (Server server : deployment.servers()) {
        JsonNode status = server.api().status();
        for (String pointer : COUNTERS) {
          String name = pointer.substring(pointer.lastIndexOf('/') + 1);
          counts.merge(name, status.requiredAt(pointer).asLong(), Long::sum);
        }
      }
    }
    return counts;
  }
}
