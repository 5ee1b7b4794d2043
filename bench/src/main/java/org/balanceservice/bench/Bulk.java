package org.balanceservice.bench;

import java.net.http.HttpRequest.BodyPublishers;
import org.balanceservice.testing.Answer;

/** One import and one export, each timed from the request to the end of its answer. */
final class Bulk {
  private Bulk() {}

  static void measure(Options options, Lab lab, Report report) {
    Server server = lab.standing(Target.OURS, 1).first();
    report.add(importAccounts("Import", server, "imported-", options.importRows));

    var watch = new Stopwatch();
    Answer export = server.api().send("GET", "/admin/export").expect(200);
    double seconds = watch.seconds();
    long rows = lab.ourDatabase().number("select count(*) from account");
    require(rows, export.body().lines().count() - 1);
    report.add(pace("Export", rows, seconds));
  }

  static Finding importAccounts(String subject, Server server, String idPrefix, int rows) {
    var file = BodyPublishers.ofString(Tables.csv(idPrefix, rows));
    var watch = new Stopwatch();
    Answer answer = server.api().send("POST", "/admin/import", "text/csv", file).expect(200);
    double seconds = watch.seconds();
    require(rows, answer.json().required("created").asLong());
    return pace(subject, rows, seconds);
  }

  private static Finding pace(String subject, long rows, double seconds) {
    return Finding.of(
        subject, "%,d rows in %.1f s, %,.0f a second".formatted(rows, seconds, rows / seconds));
  }

  private static void require(long expected, long rows) {
    if (rows != expected) {
      throw new IllegalStateException("Expected " + expected + " rows but got " + rows);
    }
  }
}
