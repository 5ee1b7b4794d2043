package org.balanceservice.bench;

import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;

/** The median latency of each endpoint, called by one client with nothing else going on. */
final class Endpoints {
  private static final int MOST_CALLS = 400;
  private static final double MOST_SECONDS = 1;
  private static final int LONGEST_HOLD_UP_SECONDS = 300;
  private static final Duration PAUSE = Duration.ofMillis(100);

  private final String setting;
  private final StringJoiner times = new StringJoiner("; ");

  Endpoints(String setting) {
    this.setting = setting;
  }

  /** On each database, with the usual number of accounts and with ten times as many. */
  static void measure(Options options, Lab lab, Report report) {
    try (TestDatabase database = lab.postgres.newDatabase();
        Deployment ours = lab.ours(lab.jdk, database, Map.of())) {
      grow(ours.scaleTo(1).first(), "PostgreSQL", options, report);
    }
    try (Deployment ours = lab.ours(lab.jdk, Map.of())) {
      grow(ours.scaleTo(1).first(), "H2", options, report);
    }
  }

  private static void grow(Server server, String database, Options options, Report report) {
    Api api = server.api();
    int usual = options.importRows / 10;
    warmUp(server, usual / 10);
    for (int accounts : List.of(usual, options.importRows)) {
      String setting = ", %s, %,d accounts".formatted(database, accounts);
      var bulk = new Endpoints(setting);
      bulk.once("import", () -> upload(api, Tables.csv(accounts, "1000.00")));
      bulk.besideWrites(api, "overwrite", () -> upload(api, Tables.csv(accounts, "2000.00")));
      bulk.once("skip", () -> upload(api, "existing=skip", Tables.csv(accounts, "1000.00")));
      bulk.once("export", () -> api.send("GET", "/admin/export"));
      bulk.report("Files", report::add);
      timeRequests(server, accounts, setting, report::add);
    }
  }

  /** Otherwise the smaller size would look slower than the larger. */
  private static void warmUp(Server server, int accounts) {
    upload(server.api(), Tables.csv(accounts, "1000.00")).expect(200);
    timeRequests(server, accounts, "", unused -> {});
    timeRequests(server, accounts - 1, "", unused -> {});
  }

  private static void timeRequests(
      Server server, int account, String setting, Consumer<Finding> report) {
    server.awaitHealthy();
    Instant from = Instant.now();
    String payer = String.valueOf(Tables.ID_BASE + account);
    timeWrites(server.api(), payer, setting, report);
    timeQueries(server.api(), payer, from.plusMillis(200), from.plusMillis(400), setting, report);
  }

  private static void timeWrites(Api api, String payer, String setting, Consumer<Finding> report) {
    String payee = String.valueOf(Tables.ID_BASE + 1);
    String name = payer + "-";
    String transfer =
        "{\"legs\":[{\"from\":\"%s\",\"to\":\"%s\",\"amount\":\"0.01\"}]}".formatted(payer, payee);
    String hold = "{\"accountId\":\"%s\",\"amount\":\"0.01\"}".formatted(payer);
    var writes = new Endpoints(setting);
    writes.time("PUT", MOST_CALLS, n -> api.put(payer, "1000"));
    writes.time("adjustment", MOST_CALLS, n -> api.adjust(payer, "0.01", name + n));
    writes.time(
        "PATCH",
        MOST_CALLS,
        n -> api.send("PATCH", "/balance/" + payer, "{\"creditLimit\":" + n + "}"));
    writes.time("transfer", MOST_CALLS, n -> api.send("PUT", "/transfers/" + name + n, transfer));
    writes.time("its GET", MOST_CALLS, n -> api.send("GET", "/transfers/" + name + 0));
    int holds = writes.time("hold", MOST_CALLS, n -> api.send("PUT", "/holds/" + name + n, hold));
    writes.time("open holds", MOST_CALLS, n -> api.send("GET", "/balance/" + payer + "/holds"));
    int captured =
        writes.time(
            "capture", holds / 2, n -> api.send("POST", "/holds/" + name + n + "/capture", "{}"));
    writes.time(
        "void",
        holds - captured,
        n -> api.send("POST", "/holds/" + name + (captured + n) + "/void"));
    int opened =
        writes.time(
            "open",
            MOST_CALLS,
            n -> api.send("POST", "/balance", "{\"accountId\":\"" + name + n + "\"}"));
    writes.time("DELETE", opened, n -> api.delete(name + n));
    writes.report("Writes", report);
  }

  /** The account has some of its history between the two times. */
  static void timeQueries(
      Api api, String id, Instant from, Instant to, String setting, Consumer<Finding> report) {
    String account = "/balance/" + id;
    String period = "?from=" + from + "&to=" + to;
    var queries = new Endpoints(setting);
    queries.get(api, "history", account + "/history");
    queries.get(api, "by time", account + "/history" + period);
    queries.get(api, "by reference", account + "/history?reference=none");
    queries.get(api, "as of", account + "?asOf=" + to);
    queries.get(api, "statement", account + "/statement" + period);
    queries.get(api, "listing", "/accounts?after=" + (Tables.ID_BASE + 5000));
    queries.get(api, "currencies", "/currencies");
    queries.get(api, "status", "/admin/status");
    queries.once("totals", () -> api.send("GET", "/admin/totals"));
    queries.once("audit", () -> api.send("POST", "/admin/audit"));
    queries.report("Queries", report);
  }

  private static Answer upload(Api api, String csv) {
    return upload(api, "overwrite=true", csv);
  }

  private static Answer upload(Api api, String query, String csv) {
    return api.send("POST", "/admin/import?" + query, "text/csv", BodyPublishers.ofString(csv));
  }

  void get(Api api, String name, String path) {
    time(name, MOST_CALLS, n -> api.send("GET", path));
  }

  private void once(String name, Supplier<Answer> call) {
    time(name, 1, n -> call.get());
  }

  /** Also notes the slowest of the writes that another account gets meanwhile. */
  private void besideWrites(Api api, String name, Supplier<Answer> call) {
    var timed = CompletableFuture.runAsync(() -> once(name, call));
    double slowest = 0;
    while (!timed.isDone()) {
      var watch = new Stopwatch();
      // A write that is held up for long enough gets 503, and is sent again.
      Answer answer = api.put("bystander", "1");
      while (answer.status() == 503 && watch.seconds() < LONGEST_HOLD_UP_SECONDS) {
        Unchecked.sleep(PAUSE);
        answer = api.put("bystander", "1");
      }
      requireSuccess("A write beside " + name, answer);
      slowest = Math.max(slowest, watch.seconds() * 1e3);
      Unchecked.sleep(PAUSE);
    }
    timed.join();
    times.add("the slowest write meanwhile %,.0f".formatted(slowest));
  }

  /** Returns how many calls it made. */
  int time(String name, int mostCalls, IntFunction<Answer> call) {
    List<Double> millis = new ArrayList<>();
    for (var all = new Stopwatch(); millis.size() < mostCalls && all.seconds() < MOST_SECONDS; ) {
      var one = new Stopwatch();
      Answer answer = call.apply(millis.size());
      millis.add(one.seconds() * 1e3);
      requireSuccess(name, answer);
    }
    double median = Result.median(millis.stream().mapToDouble(time -> time));
    times.add(name + (median < 100 ? " %.1f" : " %,.0f").formatted(median));
    return millis.size();
  }

  private static void requireSuccess(String name, Answer answer) {
    if (answer.status() >= 300) {
      throw new IllegalStateException(name + " got " + answer.status() + ": " + answer.body());
    }
  }

  void report(String subject, Consumer<Finding> report) {
    report.accept(Finding.of(subject + " in ms" + setting, times.toString()));
  }
}
