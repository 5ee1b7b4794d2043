package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.refused;

import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.StalledCommit;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What only a commit that stalls, or a team's own constraint, can show of reports and metadata. */
class PaymentsOnPostgresIT {
  @AutoClose private static final TestDatabase database = PostgresServer.shared().newDatabase();
  @AutoClose private static final ServiceContext service = Setup.of(database).start();

  private final Api api = service.api();

  @Test
  void totalsWaitForAWriteThatWasDatedBeforeTheirTime() {
    api.put("late", "10").expect(201);
    try (StalledCommit stall = new StalledCommit(database, "late")) {
      var write = CompletableFuture.supplyAsync(() -> api.put("late", "7"));
      stall.awaitReached();
      Instant midnight = Instant.now();
      var totals =
          CompletableFuture.supplyAsync(
              () -> api.send("GET", "/admin/totals?prefix=late&asOf=" + midnight));
      Waits.until(() -> totals.isDone() || isWaiting());
      stall.release();

      write.join().expect(200);
      assertThat(totals.join().expect(200).body()).contains("7.00");
    }
  }

  @Test
  void aRefusedRowPutsNoMetadataIntoTheLog() {
    api.put("pat", "1").expect(201);
    database
        .sql()
        .execute("alter table ledger_metadata add constraint no_ssn check (name <> 'ssn')");
    try (ServiceProcess logged = Setup.of(database).startProcess()) {
      Answer answer =
          logged.api().send("PUT", "/balance/pat/metadata", json("{'ssn':'078-05-1120'}"));

      assertThat(refused(answer, Problem.DATABASE_REFUSED)).contains("no_ssn");
      assertThat(logged.process().output()).contains("no_ssn").doesNotContain("078-05-1120");
    }
  }

  private static boolean isWaiting() {
    return Thread.getAllStackTraces().values().stream()
        .map(Arrays::toString)
        .anyMatch(stack -> stack.matches(".*sleepUninterruptibly.*PastTimes.accounts.*"));
  }
}
