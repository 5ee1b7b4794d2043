package org.balanceservice.bench;

import static org.awaitility.Awaitility.await;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;

/** Work that piles up: transfers to an account that SQL holds, and holds that fall due together. */
final class Backlogs {
  private static final int TRANSFERS_A_SECOND = 500;
  private static final int DUE_HOLDS = 50_000;

  /** The holds have no history, which their expiry does not read. */
  private static final String DUE =
      """
      set balance.own_write = 'on';
      insert into hold (id, account_id, amount, currency, life_seconds, expires_at, state)
      select gen_random_uuid(), %d + 1 + n %% %d, 0.01, 'CNY', 1, now(), 'open' from generate_series(1, %d) n;
      update account set held = total
      from (select account_id, sum(amount) as total from hold where state = 'open' group by 1) due
      where id = account_id""";

  private Backlogs() {}

  static void measure(Options options, Lab lab, Report report) throws SQLException {
    try (TestDatabase database = Tables.forOurs(lab.postgres, options.accounts);
        Deployment ours = lab.ours(lab.jdk, database, Map.of()).scaleTo(1)) {
      new Trial(ours, Load.WRITES, 4).run(lab.wrk, options.warmUpSeconds, 1);
      report.add(heldAccount(options, lab, database, ours));
      for (int accounts : new int[] {Math.min(options.accounts, DUE_HOLDS), 1}) {
        report.add(expiry(database, accounts));
      }
    }
  }

  private static Finding heldAccount(
      Options options, Lab lab, TestDatabase database, Deployment ours) throws SQLException {
    Server server = ours.first();
    server.api().put("payer", "1000000").expect(201);
    server.api().put("fees", "0").expect(201);
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    var pace = Executors.newSingleThreadScheduledExecutor();
    try (Connection operator = database.connect()) {
      var unused =
          pace.scheduleAtFixedRate(
              () -> payFee(http, server), 0, 1_000_000 / TRANSFERS_A_SECOND, TimeUnit.MICROSECONDS);
      Unchecked.sleep(Duration.ofSeconds(options.warmUpSeconds));
      double before = LoneWrite.millis(ours, lab, options);
      operator.setAutoCommit(false);
      operator.createStatement().execute("select from account where id = 'fees' for update");
      // Until as many transfers wait as ever will.
      Unchecked.sleep(Duration.ofSeconds(5));
      double during = LoneWrite.millis(ours, lab, options);
      return new Finding(
          "A lone write while SQL holds an account that gets %d transfers a second"
              .formatted(TRANSFERS_A_SECOND),
          "%.2f ms, from %.2f ms".formatted(during, before),
          "at most 1.5×",
          during <= 1.5 * before);
    } finally {
      pace.shutdownNow();
    }
  }

  private static void payFee(HttpClient http, Server server) {
    String legs = "{\"legs\":[{\"from\":\"payer\",\"to\":\"fees\",\"amount\":\"0.01\"}]}";
    var request =
        HttpRequest.newBuilder(server.api().uri("/transfers/" + UUID.randomUUID()))
            .header("Authorization", "Bearer " + server.credential())
            .PUT(BodyPublishers.ofString(legs));
    var unused = http.sendAsync(request.build(), BodyHandlers.discarding());
  }

  private static Finding expiry(TestDatabase database, int accounts) {
    database.sql().execute(DUE.formatted(Tables.ID_BASE, accounts, DUE_HOLDS));
    var watch = new Stopwatch();
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(200))
        .until(() -> database.number("select count(*) from hold where state = 'open'") == 0);
    return Finding.of(
        "Expiry of %,d holds on %,d accounts".formatted(DUE_HOLDS, accounts),
        "%,.0f a second".formatted(DUE_HOLDS / watch.seconds()));
  }
}
