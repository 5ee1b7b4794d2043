package org.balanceservice.bench;

import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.TestDatabase;

/**
 * The latency of searches, metadata, reversals, legs on holds and reports as of a time, as
 * transfers pile up. Each of 10,000 customers pays one shop in turn. Of ten transfers, one has a
 * reference of its own, one a common reference, and one metadata of both kinds.
 */
final class Payments {
  private static final int CUSTOMERS = 10_000;
  private static final int BATCH = 2_000;
  private static final int CALLS = 400;

  private final Api api;
  private int made;

  private Payments(Api api) {
    this.api = api;
  }

  /** H2 gets a tenth of each size. */
  static void measure(Options options, Lab lab, Report report) {
    try (TestDatabase database = lab.postgres.newDatabase();
        Deployment ours = lab.ours(lab.jdk, database, Map.of()).scaleTo(1)) {
      new Payments(ours.first().api()).grow("PostgreSQL", options.transferSizes, report);
    }
    try (Deployment ours = lab.ours(lab.jdk, Map.of()).scaleTo(1)) {
      List<Integer> sizes = options.transferSizes.stream().map(size -> size / 10).toList();
      new Payments(ours.first().api()).grow("H2", sizes, report);
    }
  }

  private void grow(String database, List<Integer> sizes, Report report) {
    String customers =
        IntStream.range(0, CUSTOMERS)
            .mapToObj(n -> "c%d,100000000\n".formatted(n))
            .collect(Collectors.joining("", "accountId,balance\nshop,0\nmeter,0\n", ""));
    api.send("POST", "/admin/import", "text/csv", BodyPublishers.ofString(customers)).expect(200);
    api.send("PUT", "/transfers/top-up", json("{'legs':[%s]}".formatted(leg("c0", "meter"))))
        .expect(201);
    for (int size : sizes) {
      Progress.say("Making %,d transfers on %s", size, database);
      send(
          made / 10,
          size / 10,
          n ->
              "{'adjustment':{'accountId':'meter','amount':1,'idempotencyKey':'%09d'}}"
                  .formatted(n));
      send(
          made / 100,
          size / 100,
          n ->
              "{'open':{'accountId':'u%d','metadata':{'plan':'free','user':'%1$d'}}}".formatted(n));
      send(made, size - size / 10, Payments::transfer);
      Instant monthsEnd = Instant.now();
      send(size - size / 10, size, Payments::transfer);
      made = size;
      // The first round warms the JIT.
      timeSearches(monthsEnd, "", unused -> {});
      timeWrites("warm" + size, "", unused -> {});
      String setting = ", %s, %,d transfers".formatted(database, size);
      timeSearches(monthsEnd, setting, report::add);
      timeWrites("timed" + size, setting, report::add);
      timeReports(monthsEnd, setting, report::add);
    }
  }

  private static String transfer(int n) {
    String more =
        switch (n % 10) {
          case 0 -> ",'reference':'order-%d'".formatted(n);
          case 1 -> ",'reference':'top-up'";
          case 2 -> ",'metadata':{'order':'%d','channel':'web'}".formatted(n);
          default -> "";
        };
    return "{'transfer':{'transferId':'t%09d','legs':[%s]%s}}"
        .formatted(n, leg("c" + n % CUSTOMERS, "shop"), more);
  }

  private static String leg(String from, String to) {
    return "{'from':'%s','to':'%s','amount':10}".formatted(from, to);
  }

  private void timeSearches(Instant past, String setting, Consumer<Finding> report) {
    var searches = new Endpoints(setting);
    search(searches, "no filter", "");
    search(searches, "times", "to=" + past);
    search(searches, "a rare reference", "reference=order-10");
    search(searches, "a common one", "reference=top-up&to=" + past);
    search(searches, "rare metadata", "metadata=order:12");
    search(searches, "common metadata", "metadata=channel:web&to=" + past);
    search(searches, "a customer", "accountId=c7");
    search(searches, "the shop", "accountId=shop&to=" + past);
    search(searches, "an account of adjustments", "accountId=meter");
    search(searches, "reversals", "reverses=t000000003");
    search(searches, "a rare and a common filter", "accountId=shop&metadata=order:12");
    search(searches, "two common ones that never meet", "reference=top-up&metadata=channel:web");
    searches.get(api, "accounts by rare metadata", "/accounts?metadata=user:7");
    searches.get(api, "accounts by common metadata", "/accounts?metadata=plan:free&after=u5");
    searches.report("Searches", report);
  }

  private void search(Endpoints searches, String name, String query) {
    searches.get(api, name, "/transfers?limit=10&" + query);
  }

  private void timeWrites(String name, String setting, Consumer<Finding> report) {
    var writes = new Endpoints(setting);
    put("/holds/" + name, "{'accountId':'c1','amount':100000}").expect(201);
    String step =
        "{'legs':[{'hold':'%s','to':'shop','amount':20}],'metadata':{'a':'b'}}".formatted(name);
    int steps =
        writes.time(
            "a leg on a hold, with metadata",
            CALLS,
            n -> put("/transfers/" + name + "-" + n, step));
    String part = "{'reverses':'%s-%d','legs':[%s]}";
    writes.time(
        "a partial reversal",
        steps,
        n -> put("/transfers/" + name + "-part" + n, part.formatted(name, n, leg("shop", "c1"))));
    writes.time(
        "a reversal of the rest",
        steps,
        n -> put("/transfers/" + name + "-rest" + n, "{'reverses':'%s-%d'}".formatted(name, n)));
    writes.get(api, "its GET", "/transfers/" + name + "-0");
    for (String owner : List.of("/balance/c1", "/transfers/top-up")) {
      writes.time(
          "PUT " + owner, CALLS, n -> put(owner + "/metadata", "{'a':'%d','b':''}".formatted(n)));
      writes.get(api, "GET " + owner, owner + "/metadata");
    }
    writes.report("Steps, reversals and metadata", report);
  }

  /** A tenth of the transfers came after the time. */
  private void timeReports(Instant past, String setting, Consumer<Finding> report) {
    var reports = new Endpoints(setting);
    reports.get(api, "totals of a prefix", "/admin/totals?prefix=c77");
    reports.get(api, "the same as of a time", "/admin/totals?prefix=c77&asOf=" + past);
    reports.get(api, "all totals as of a time", "/admin/totals?asOf=" + past);
    reports.get(api, "the export as of a time", "/admin/export?asOf=" + past);
    reports.report("Reports", report);
  }

  private Answer put(String path, String body) {
    return api.send("PUT", path, json(body));
  }

  /** Sends the operations from one number up to another, and a batch again after a 503. */
  private void send(int from, int to, IntFunction<String> operation) {
    for (int first = from; first < to; first += BATCH) {
      String body =
          IntStream.range(first, Math.min(to, first + BATCH))
              .mapToObj(operation)
              .collect(Collectors.joining(",", "{'operations':[", "]}"));
      Answer answer = api.send("POST", "/batch", json(body));
      for (int tries = 0; tries < 20 && answer.body().contains("\"status\":503"); tries++) {
        answer = api.send("POST", "/batch", json(body));
      }
      if (answer.expect(200).body().contains("\"code\"")) {
        throw new IllegalStateException("A batch was refused: " + answer.body());
      }
    }
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }
}
