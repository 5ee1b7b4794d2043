package org.balanceservice.bench;

import java.time.Instant;
import java.util.Map;
import org.balanceservice.testing.TestDatabase;

/**
 * The migration from storage format 1, and then the endpoints that read the tables, as history
 * grows. Each account has 100 lines, and one has a hundredth of all.
 */
final class HistorySize {
  private static final int LINES_EACH = 100;
  private static final String LONG = "long";
  private static final String START = "2026-01-01T00:00:00Z";

  /** Line n of an account is n seconds after the start, and every tenth has a key. */
  private static final String SEED =
      """
      set balance.own_write = 'on';
      insert into account select (%1$d + n)::text, %2$d, 'CNY', %2$d from generate_series(1, %3$d) n;
      insert into account values ('%4$s', %5$d, 'CNY', %5$d);
      insert into account_history
      select id, v, 'adjust', 1, v, 'CNY', null, case when v %% 10 = 0 then 'key-' || v end,
        timestamptz '%6$s' + v * interval '1 second'
      from (select * from account order by id) a, generate_series(1, a.version) v""";

  private HistorySize() {}

  static void measure(Options options, Lab lab, Report report) {
    for (int lines : options.historySizes) {
      try (TestDatabase database = lab.postgres.newDatabase()) {
        Progress.say("Seeding %,d lines of history", lines);
        Tables.migrations(database).target("2").load().migrate();
        int longest = lines / 100;
        int accounts = (lines - longest) / LINES_EACH;
        database
            .sql()
            .execute(SEED.formatted(Tables.ID_BASE, LINES_EACH, accounts, LONG, longest, START));
        database.sql().execute("vacuum (freeze, analyze)");

        var watch = new Stopwatch();
        Tables.migrations(database).load().migrate();
        String size = ", %,d lines".formatted(lines);
        report.add(
            Finding.of("Migration from format 1" + size, "%.1f s".formatted(watch.seconds())));
        try (Deployment ours = lab.ours(lab.jdk, database, Map.of()).scaleTo(1)) {
          Instant middle = Instant.parse(START).plusSeconds(longest / 2);
          Endpoints.timeQueries(
              ours.first().api(), LONG, middle, middle.plusSeconds(100), size, report::add);
        }
      }
    }
  }
}
