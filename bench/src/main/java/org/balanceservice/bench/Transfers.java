package org.balanceservice.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.testing.ChildProcess;
import org.balanceservice.testing.Cleanup;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;

/** Transfers over HTTP, against one SQL transaction for each that pgbench drives with no HTTP. */
final class Transfers {
  /** The transfer loads of {@code load.lua} use this many accounts. */
  private static final int ACCOUNTS = 10_000;

  /** The baseline gets whichever of these suits it best. */
  private static final List<Integer> CLIENTS = List.of(4, 16, 64);

  private static final Pattern RATE = Pattern.compile("tps = ([0-9.]+)");

  private static final String SCRIPT =
      """
      \\set a random(2, %1$d)
      \\set b %2$s
      begin;
      select id from account where id in (:a, :b) order by id for update;
      update account set balance = balance - 0.01 where id = :a;
      update account set balance = balance + 0.01 where id = :b;
      insert into entry (account_id, amount) values (:a, -0.01), (:b, 0.01);
      commit;
      """;

  private Transfers() {}

  static void measure(Options options, Lab lab, Meter meter, Report report) {
    for (Load load : List.of(Load.TRANSFERS, Load.HOT_TRANSFERS)) {
      Trial trial = new Trial(lab.standing(Target.OURS, 1), load, options.connections);
      for (Result ours : meter.measure("", List.of(trial))) {
        double baseline = baseline(load, options, lab);
        report.add(
            Finding.ratio(
                ours, ours.rate() / baseline, "the SQL baseline's %,.0f".formatted(baseline), 2));
      }
    }
  }

  static double baseline(Load load, Options options, Lab lab) {
    try (TestDatabase database = lab.postgres.newDatabase()) {
      database
          .sql()
          .execute(
              """
              create table account (id bigint primary key, balance numeric not null check (balance >= 0))
                with (fillfactor = 80);
              create table entry (id bigint generated always as identity primary key, account_id bigint not null,
                amount numeric not null, created_at timestamptz not null default now());
              create index on entry (account_id, id);
              insert into account select n, 1000 from generate_series(1, %d) n;
              analyze account"""
                  .formatted(ACCOUNTS));
      String payee = load == Load.HOT_TRANSFERS ? "1" : "random(1, " + ACCOUNTS + ")";
      Path directory = Cleanup.temporaryDirectory("pgbench");
      Unchecked.run(
          () ->
              Files.writeString(
                  directory.resolve("transfer.sql"), SCRIPT.formatted(ACCOUNTS, payee)));
      return CLIENTS.stream()
          .mapToDouble(clients -> pgbench(directory, database, clients, 2 * options.seconds))
          .max()
          .orElseThrow();
    }
  }

  private static double pgbench(Path directory, TestDatabase database, int clients, int seconds) {
    String url =
        database.url().replace("jdbc:", "")
            + "?user=%s&password=%s".formatted(PostgresServer.USER, PostgresServer.PASSWORD);
    var process =
        ChildProcess.start(
            directory,
            List.of(
                "pgbench",
                "-n",
                "-Mprepared",
                "-ftransfer.sql",
                "-c" + clients,
                "-T" + seconds,
                url));
    int status = process.awaitExit();
    Matcher rate = RATE.matcher(process.output());
    if (status != 0 || !rate.find()) {
      throw new IllegalStateException("pgbench failed:\n" + process.output());
    }
    Progress.say("SQL baseline with %d clients: %s/s", clients, rate.group(1));
    return Double.parseDouble(rate.group(1));
  }
}
