package org.balanceservice.bench;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.TestDatabase;

/**
 * Transfers in batches: against plain SQL, beside a single write, on two instances, and with a long
 * history.
 */
final class Batches {
  private static final int CONNECTIONS = 4;
  private static final int FLOOD_SECONDS = 12;

  private Batches() {}

  static void measure(Options options, Lab lab, Meter meter, Report report) {
    double spread = Transfers.baseline(Load.TRANSFERS, options, lab);
    double hot = Transfers.baseline(Load.HOT_TRANSFERS, options, lab);
    try (TestDatabase database = Tables.forOurs(lab.postgres, options.accounts);
        Deployment ours = lab.ours(lab.jdk, database, Map.of()).scaleTo(1)) {
      Trial trial = new Trial(ours, Load.BATCHES, CONNECTIONS);
      compare(meter.measure("", List.of(trial)), spread, 6, report);
      report.add(bytes(database));
      compare(
          meter.measure("", List.of(new Trial(ours, Load.HOT_BATCHES, CONNECTIONS))),
          hot,
          6,
          report);
      report.add(loneWrite(trial, lab));
      ours.scaleTo(2);
      compare(meter.measure("two instances", List.of(trial)), spread, 0, report);
      ours.scaleTo(1);
      int lines = Collections.max(options.historySizes);
      for (int seed = 1_000; 2 * transfers(database) < lines; seed++) {
        Progress.say("Filling history: %s", trial.run(lab.wrk, 20, seed));
      }
      compare(meter.measure("%,d lines".formatted(lines), List.of(trial)), spread, 6, report);
      report.add(bytes(database));
    }
  }

  private static void compare(List<Result> results, double baseline, int goal, Report report) {
    for (Result ours : results) {
      String against = "the SQL baseline's %,.0f".formatted(baseline);
      report.add(Finding.ratio(ours, ours.rate() / baseline, against, goal));
    }
  }

  private static Finding loneWrite(Trial batches, Lab lab) {
    var flood = new Stopwatch();
    var running = batches.start(lab.wrk, FLOOD_SECONDS, 999);
    Api api = batches.deployment().first().api();
    var millis = DoubleStream.builder();
    // Only those count that the flood has surely met.
    for (int i = 0; flood.seconds() < FLOOD_SECONDS - 1; i++) {
      boolean counts = flood.seconds() > 2;
      var watch = new Stopwatch();
      api.put(String.valueOf(Tables.ID_BASE + 1), String.valueOf(1000 + i)).expect(200);
      if (counts) {
        millis.add(watch.seconds() * 1e3);
      }
    }
    running.forEach(run -> run.get().requireRight());
    return Finding.of(
        "A lone write beside batches",
        "a median of %.0f ms".formatted(Result.median(millis.build())));
  }

  private static Finding bytes(TestDatabase database) {
    long transfers = transfers(database);
    long bytes =
        database.number(
                "select pg_total_relation_size('account_history') + pg_total_relation_size('transfer_leg')")
            / transfers;
    return new Finding(
        "A stored transfer, among %,d".formatted(transfers),
        bytes + " bytes",
        "500 bytes",
        bytes <= 500);
  }

  private static long transfers(TestDatabase database) {
    return database.number("select count(*) from transfer_leg");
  }
}
