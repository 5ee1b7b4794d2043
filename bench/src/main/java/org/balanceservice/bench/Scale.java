package org.balanceservice.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import org.balanceservice.testing.ChildProcess;
import org.balanceservice.testing.Cleanup;
import org.balanceservice.testing.Unchecked;
import tools.jackson.databind.JsonNode;

/** How the start and the Bloom gate grow with the table. */
final class Scale {
  /** Guava keeps the gate's bits in a long[], so the live ones bound its size from above. */
  private static final Pattern LONG_ARRAYS = Pattern.compile("(\\d+)\\s+\\[J\\s");

  private static final Pattern ALL_OBJECTS = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

  private static final int REBUILDS = 5;

  private record Gate(int accounts, double seconds, double mebibytes) {}

  private Scale() {}

  static void measure(Options options, Lab lab, Report report) {
    List<Gate> gates = options.sizes.stream().sorted().map(n -> start(n, lab, report)).toList();
    if (gates.size() > 1) {
      report.add(growth("Growth of the gate's build time", gates, Gate::seconds));
      report.add(growth("Growth of the gate's memory", gates, Gate::mebibytes));
    }
  }

  private static Gate start(int accounts, Lab lab, Report report) {
    Progress.say("Seeding %,d accounts", accounts);
    try (var database = Tables.forOurs(lab.postgres, accounts);
        var ours = lab.ours(lab.jdk, database, Map.of())) {
      var sinceLaunch = new Stopwatch();
      Server server = ours.addInstance();
      double ready = sinceLaunch.seconds();
      report.add(
          new Finding(
              "Ready with %,d accounts".formatted(accounts),
              "%.1f s".formatted(ready),
              "under 15 s",
              ready < 15));
      server.awaitHealthy();
      double healthy = sinceLaunch.seconds();

      // The first build overlaps the start, so later ones are timed alone.
      double seconds =
          Result.median(DoubleStream.generate(() -> rebuildSeconds(server)).limit(REBUILDS));
      String histogram = liveObjects(lab.jdk, server);
      var gate = new Gate(accounts, seconds, mebibytes(LONG_ARRAYS, histogram));
      report.add(
          Finding.of(
              "Gate for %,d accounts".formatted(accounts),
              "closed %.1f s after launch; rebuilt in %.2f s; %.1f MiB of a live heap of %.0f MiB"
                  .formatted(
                      healthy, seconds, gate.mebibytes(), mebibytes(ALL_OBJECTS, histogram))));
      return gate;
    }
  }

  /** What the live heap gains for each account that is read, in ours and in the released jar. */
  static void nearEntry(Options options, Lab lab, Report report) {
    nearEntry("", lab.another(Target.OURS, lab.jdk), options, lab, report);
    if (options.releasedJar != null) {
      List<String> jar = List.of("-jar", options.releasedJar.toAbsolutePath().toString());
      Deployment released = lab.ours(jar, Tables.forRelease(lab.postgres, options.accounts));
      nearEntry(", the released jar", released, options, lab, report);
    }
  }

  private static void nearEntry(
      String which, Deployment deployment, Options options, Lab lab, Report report) {
    try (deployment) {
      Server server = deployment.scaleTo(1).first();
      // The first reads also load classes and open connections.
      Deployment.fillInBulk(server, options.accounts / 10);
      long entries = -server.api().count("/near/entries");
      double mebibytes = -mebibytes(ALL_OBJECTS, liveObjects(lab.jdk, server));
      Deployment.fillInBulk(server, options.accounts);
      entries += server.api().count("/near/entries");
      mebibytes += mebibytes(ALL_OBJECTS, liveObjects(lab.jdk, server));
      report.add(
          Finding.of(
              "A near entry" + which, "%.0f bytes".formatted(mebibytes * (1 << 20) / entries)));
    }
  }

  /** From when the gate was last seen closed. */
  private static double rebuildSeconds(Server server) {
    long builds = server.api().count("/gate/builds");
    var flush = CompletableFuture.runAsync(server::flush);
    var sinceClosed = new Stopwatch();
    while (!flush.isCompletedExceptionally()) {
      JsonNode gate = server.api().status().required("gate");
      String state = gate.required("state").asString();
      if (gate.required("builds").asLong() > builds || state.equals("off")) {
        break;
      }
      if (state.equals("closed")) {
        sinceClosed = new Stopwatch();
      }
      Unchecked.sleep(Duration.ofMillis(20));
    }
    double seconds = sinceClosed.seconds();
    flush.join();
    return seconds;
  }

  private static Finding growth(String subject, List<Gate> gates, ToDoubleFunction<Gate> cost) {
    Gate smallest = gates.get(0);
    Gate largest = gates.get(gates.size() - 1);
    double table = (double) largest.accounts() / smallest.accounts();
    double growth = cost.applyAsDouble(largest) / cost.applyAsDouble(smallest);
    return new Finding(
        subject,
        "%.2f× for %.0f× the accounts".formatted(growth, table),
        "linear at worst",
        growth <= table);
  }

  private static String liveObjects(Jdk jdk, Server server) {
    var jcmd =
        ChildProcess.start(
            Cleanup.temporaryDirectory("jcmd"),
            List.of(
                jdk.tool("jcmd"), String.valueOf(server.process().pid()), "GC.class_histogram"));
    jcmd.awaitExit();
    return jcmd.output();
  }

  private static double mebibytes(Pattern line, String histogram) {
    Matcher bytes = line.matcher(histogram);
    if (!bytes.find()) {
      throw new IllegalStateException("jcmd gave no histogram:\n" + histogram);
    }
    return Long.parseLong(bytes.group(1)) / Math.pow(2, 20);
  }
}
