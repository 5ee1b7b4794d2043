package org.balanceservice.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.csv.Imports.HEADER;
import static org.balanceservice.csv.Imports.assertHistoryAddsUp;
import static org.balanceservice.csv.Imports.counts;
import static org.balanceservice.csv.Imports.faults;
import static org.balanceservice.csv.Imports.file;
import static org.balanceservice.csv.Imports.send;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What import and export promise on every database. Each test has ids of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ImportPromises {
  /** The instance that imports. */
  abstract Api importer();

  /** Another instance, where the database allows one. */
  abstract Api other();

  abstract Connection connect() throws SQLException;

  @Test
  void createsUpdatesAndSkipsAfterADryRunThatChangesNothing() {
    other().put("mix-same", "1").expect(201);
    other().send("PUT", "/balance/mix-yen", "{\"balance\":\"5\",\"currency\":\"JPY\"}").expect(201);
    String file = HEADER + "mix-same,1.0\nmix-yen,700,\nmix-new,2.5\nmix-usd,3,usd\n";
    String report =
        """
        {"dryRun":%s,"rows":4,"created":2,"updated":1,"unchanged":1,\
        "totals":{"CNY":"3.50","JPY":"700","USD":"3.00"}}""";

    assertThat(send(importer(), "?overwrite=true&dryRun=true", file).body())
        .isEqualTo(report.formatted(true));
    other().get("mix-new").expect(404);
    assertThat(other().get("mix-yen").balance()).isEqualTo("5");

    assertThat(send(importer(), "?overwrite=true", file).body()).isEqualTo(report.formatted(false));
    assertThat(other().get("mix-same").version()).isEqualTo(1);
    assertThat(other().get("mix-new").balance()).isEqualTo("2.50");
    assertThat(other().history("mix-yen").json().at("/changes/0").toString())
        .contains("\"kind\":\"import\"", "\"amount\":\"695\"", "\"balance\":\"700\"");
  }

  @Test
  void importsNothingAndNamesEachFaultInLineOrder() {
    other().put("bad-held", "1").expect(201);
    other().put("bad-cny", "1").expect(201);
    String file =
        """
        Balances

        accountId,balance,currency
        bad-fine,1
        bad-held,2
        bad-fine,1

        bad-cny,1,USD
        bad-text,ten
        bad-yen,1.5,JPY
        bad-fine,3
        Total,9
        """;

    assertThat(faults(send(importer(), "", file)))
        .satisfiesExactly(
            fault -> assertThat(fault).startsWith("5: ").contains("holds 1.00", "overwrite=true"),
            fault -> assertThat(fault).startsWith("6: ").contains("repeated", "line 4"),
            fault -> assertThat(fault).startsWith("8: ").contains("in CNY, not USD"),
            fault -> assertThat(fault).startsWith("9: 'ten'"),
            fault -> assertThat(fault).startsWith("10: JPY has 0 decimals"),
            fault -> assertThat(fault).startsWith("11: ").contains("repeated", "line 4"),
            fault -> assertThat(fault).startsWith("12: ").contains("totals"));
    other().get("bad-fine").expect(404);
  }

  @Test
  void namesOnlyTheFirstTwentyRepeatsThoughTheyAreFarFromTheirOriginals() {
    String file = file("twice-", 1000, "1") + file("twice-", 1000, "1").substring(HEADER.length());

    assertThat(faults(send(importer(), "", file)))
        .hasSize(20)
        .startsWith("1002: Account twice-0 is repeated: it is also on line 2.")
        .endsWith("1021: Account twice-19 is repeated: it is also on line 21.");
  }

  /** The larger file is logged as one reset. */
  @ParameterizedTest
  @ValueSource(ints = {3, 10_002})
  void replacesCachedBalancesAndAbsencesOnceAcknowledged(int rows) {
    String prefix = "fresh" + rows + "-";
    other().put(prefix + 0, "1").expect(201);
    other().put(prefix + 1, "0").expect(201);
    other().delete(prefix + 1).expect(204);
    for (Api api : new Api[] {importer(), other()}) {
      api.get(prefix + 0).expect(200);
      api.get(prefix + 1).expect(404);
      api.get(prefix + (rows - 1)).expect(404);
    }

    assertThat(counts(send(importer(), "?overwrite=true", file(prefix, rows, "7"))))
        .containsExactly(rows - 1, 1, 0);

    for (Api api : new Api[] {other(), importer()}) {
      assertThat(api.get(prefix + 0).balance()).isEqualTo("7.00");
      assertThat(api.get(prefix + 1).expect(200).version()).isEqualTo(3);
      assertThat(api.get(prefix + (rows - 1)).expect(200).version()).isEqualTo(1);
    }
    assertHistoryAddsUp(other(), prefix + 1);
  }

  @Test
  void importingAnExportChangesNothing() {
    other().put("total", "1").expect(201);
    other().put("1.5E17", "1").expect(201);
    String rows =
        """
        007,1000,JPY
        1E5,1.000,KWD
        7,1.2345,CLF
        999999999999999999999,999999999999999999.99,CNY
        """;
    send(importer(), "", HEADER + rows).expect(200);

    Answer export = other().send("GET", "/admin/export").expect(200);

    assertThat(export.header("Content-Length")).isEqualTo("" + export.body().length());
    assertThat(export.body().lines()).containsSubsequence((HEADER + rows).lines().toList());
    assertThat(counts(send(importer(), "", export.body())))
        .containsExactly(0, 0, (int) export.body().lines().count() - 1);
  }

  @Test
  void historyAddsUpWhenAdjustmentsRunBesideOverwrites() {
    send(importer(), "", file("busy-", 2000, "1")).expect(200);
    AtomicBoolean done = new AtomicBoolean();
    var adjusting =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                assertThat(other().adjust("busy-0", "0.01", UUID.randomUUID().toString()).status())
                    .isIn(200, 503);
              }
            });
    try {
      for (String balance : new String[] {"1000", "2000", "3000"}) {
        assertThat(counts(send(importer(), "?overwrite=true", file("busy-", 2000, balance))))
            .containsExactly(0, 2000, 0);
      }
    } finally {
      done.set(true);
      adjusting.join();
    }

    assertThat(other().get("busy-0").version()).isGreaterThan(4);
    assertHistoryAddsUp(other(), "busy-0");
  }

  @Test
  void changesNothingWhenAnotherWriterCreatesOneOfItsAccounts() throws SQLException {
    Answer answer =
        importBeside(
            "insert into account (id, balance, currency) values ('race-1', 5, 'CNY')",
            file("race-", 2, "1"));

    assertThat(answer.expect(503).code()).isEqualTo("account_busy");
    other().history("race-0").expect(404);
    assertThat(other().send("GET", "/admin/export").body())
        .contains("race-1,5.00")
        .doesNotContain("race-0");
  }

  @Test
  void movesTheAmountFromTheBalanceThatItLockedRatherThanTheOneItChecked() throws SQLException {
    other().put("moved-0", "1").expect(201);

    importBeside(
            "update account set balance = 30, version = 2 where id = 'moved-0'",
            file("moved-", 1, "100"))
        .expect(200);

    assertThat(other().history("moved-0").json().at("/changes/0").toString())
        .contains("\"version\":3", "\"amount\":\"70.00\"");
  }

  /** Commits a change once the import has checked without seeing it, and waits or has given up. */
  private Answer importBeside(String change, String file) throws SQLException {
    try (Connection rival = connect();
        Statement statement = rival.createStatement()) {
      rival.setAutoCommit(false);
      statement.execute(change);
      var answer = CompletableFuture.supplyAsync(() -> send(importer(), "?overwrite=true", file));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  answer.isDone()
                      || importer().status().at("/import/phase").asString("").equals("applying"));
      rival.commit();
      return answer.join();
    }
  }
}
