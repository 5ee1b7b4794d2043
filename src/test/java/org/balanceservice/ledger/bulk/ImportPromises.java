package org.balanceservice.ledger.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.ledger.bulk.Imports.HEADER;
import static org.balanceservice.ledger.bulk.Imports.assertHistoryAddsUp;
import static org.balanceservice.ledger.bulk.Imports.counts;
import static org.balanceservice.ledger.bulk.Imports.faults;
import static org.balanceservice.ledger.bulk.Imports.file;
import static org.balanceservice.ledger.bulk.Imports.send;

import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What import and export promise on every database. Each test has ids of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ImportPromises {
  /** The instance that imports. */
  abstract Api importer();

  /** Another instance, where the database allows one. */
  abstract Api other();

  abstract ImportProgress progress();

  abstract Connection connect() throws SQLException;

  /** A query with a row for each insert of accounts that waits for a rival's. */
  abstract String blockedInserts();

  @Test
  void createsUpdatesAndSkipsAfterADryRunThatChangesNothing() {
    other().put("mix-same", "1").expect(201);
    other().send("PUT", "/balance/mix-yen", "{\"balance\":\"5\",\"currency\":\"JPY\"}").expect(201);
    String file = HEADER + "mix-same,1.0,\nmix-yen,700,\nmix-new,2.5,\nmix-usd,3,usd\n";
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
        bad-fine,1,
        bad-held,2,
        bad-fine,1,

        bad-cny,1,USD
        bad-text,ten,
        bad-yen,1.5,JPY
        bad-fine,3,
        Total,9,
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

    Answer answer = send(importer(), "", file);

    assertThat(answer.json().required("faultCount").asInt()).isEqualTo(1000);
    assertThat(faults(answer))
        .hasSize(20)
        .startsWith("1002: Account twice-0 is repeated: it is also on line 2.")
        .endsWith("1021: Account twice-19 is repeated: it is also on line 21.");
  }

  /** The larger file takes several batches, and more lines of the log than a beat applies. */
  @ParameterizedTest
  @ValueSource(ints = {3, 20_002})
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
        '007,1000,JPY
        '1E5,1.000,KWD
        7,1.2345,CLF
        '999999999999999999999,999999999999999999.99,CNY
        """;
    send(importer(), "", HEADER + rows).expect(200);

    Answer export = other().send("GET", "/admin/export").expect(200);

    assertThat(export.header("Content-Length")).isEqualTo("" + export.body().length());
    assertThat(export.body().lines().map(line -> line.replaceAll("^([^,]*,[^,]*,[^,]*).*", "$1")))
        .containsSubsequence((HEADER + rows).lines().toList());
    assertThat(counts(send(importer(), "", export.body())))
        .containsExactly(0, 0, (int) export.body().lines().count() - 1);
  }

  @Test
  void anExportThatWasSavedFromASpreadsheetNamesTheSameAccounts() {
    other().put("0081", "5").expect(201);
    other().put("123456789012", "5").expect(201);
    String export = other().send("GET", "/admin/export").expect(200).body();
    int rows = (int) export.lines().count() - 1;

    String numbersRewritten =
        export.replaceAll("(?m)^0+(?=\\d+,)", "").replace("\n123456789012,", "\n1.23457E+11,");
    String apostrophesDropped = numbersRewritten.replace("\n'", "\n");

    assertThat(counts(send(importer(), "", numbersRewritten))).containsExactly(0, 0, rows);
    assertThat(counts(send(importer(), "", apostrophesDropped))).containsExactly(0, 0, rows);
    other().get("81").expect(404);
  }

  /** As when an export is imported into a new deployment. */
  @Test
  void theCellThatAnExportHasForAnIdOpensThatAccount() {
    List<String> cells =
        List.of(
            "42",
            "12345678901",
            "auth0|64f1",
            "pat+shop@example.com",
            "_x~",
            "a=b",
            "z".repeat(128),
            "'=1+2",
            "'=A1",
            "'+4930123",
            "'-a",
            "'@pat",
            "'00",
            "'2e5",
            "'2.5E+17",
            "'1-2",
            "'1.50",
            "'12:30",
            "'Jan-27",
            "'TRUE",
            "'None",
            "'Sum",
            "'0x" + "ab".repeat(32),
            "'" + "8".repeat(16));
    List<String> rows = cells.stream().map(cell -> cell + ",1.00,CNY").toList();

    assertThat(counts(send(importer(), "", HEADER + String.join("\n", rows))))
        .containsExactly(cells.size(), 0, 0);

    assertThat(other().send("GET", "/admin/export").body().lines()).containsAll(rows);
    for (String cell : cells) {
      other().get(URLEncoder.encode(cell.replace("'", ""), UTF_8)).expect(200);
    }
  }

  @Test
  void anExportWithoutApostrophesIsReadAsItIs() {
    String file = "accountId,balance,currency\r\n0093,1.00,CNY\r\n3-4,2.00,CNY\r\n3e5,4.00,CNY\r\n";

    assertThat(counts(send(importer(), "", file))).containsExactly(3, 0, 0);
    assertThat(other().batch("0093", "3-4", "3e5").json().findValuesAsString("balance"))
        .containsExactly("1.00", "2.00", "4.00");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",accountId,balance,currency\n0,frame-1,1.5,USD\n7,frame-2,20.0,USD\n",
        "\"\",\"accountId\",\"balance\",\"currency\"\n\"1\",\"frame-1\",1.5,\"USD\"\n\"2\",\"frame-2\",20,\"USD\"\n"
      })
  void passesOverTheRowNumbersOfPandasAndR(String file) {
    assertThat(total("?dryRun=true", file, "USD")).isEqualTo("21.50");
  }

  @Test
  void readsScientificNotationThatReachesTheSmallestUnitOrIsSaidToBeExact() throws SQLException {
    execute("insert into currency (code, decimals) values ('ETHER', 18)");
    String complete = HEADER + "sci-1,0E-8,USD\nsci-2,7E-18,ETHER\nsci-3,1.2345e+02,USD\n";
    String shortened = HEADER + "sci-1,3E+3,USD\nsci-2,1.23457E+17,USD\nsci-3,7E-8,ETHER\n";

    assertThat(total("?dryRun=true", complete, "ETHER")).isEqualTo("0.000000000000000007");
    assertThat(total("?dryRun=true", complete, "USD")).isEqualTo("123.45");
    assertThat(faults(send(importer(), "", shortened)))
        .hasSize(3)
        .allSatisfy(fault -> assertThat(fault).contains("may have lost digits", "exact=true"));
    assertThat(total("?dryRun=true&exact=true", shortened, "USD"))
        .isEqualTo("123457000000003000.00");
    assertThat(faults(send(importer(), "?exact=true", HEADER + "sci-1,7E-18,USD")).get(0))
        .contains("would need rounding");
  }

  @Test
  void refusesARowWhoseCurrencyIsInAnIgnoredColumnAndReportsThoseColumns() {
    String file = "accountId;balance;Währung;Name\nw-1;1,50;EUR;Ann\nw-2;2,00;CHF;Bob\n";

    assertThat(faults(send(importer(), "?currency=EUR", file)))
        .singleElement()
        .asString()
        .startsWith("3: ")
        .contains("'Währung'", "'CHF'", "currencyColumn=");
    other().get("w-2").expect(404);
    assertThat(send(importer(), "?dryRun=true&currency=EUR", file.replace("CHF", "EUR")).body())
        .contains("\"ignoredColumns\":[\"Währung\",\"Name\"]");
    assertThat(send(importer(), "?currencyColumn=W%C3%A4hrung", file).body())
        .contains("{\"CHF\":\"2.00\",\"EUR\":\"1.50\"}", "\"ignoredColumns\":[\"Name\"]");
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
            "",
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
            "?overwrite=true",
            file("moved-", 1, "100"))
        .expect(200);

    assertThat(other().history("moved-0").json().at("/changes/0").toString())
        .contains("\"version\":3", "\"amount\":\"70.00\"");
  }

  @Test
  void aRowThatWasUnchangedAtTheCheckHoldsAtTheCommit() throws SQLException {
    other().put("same-0", "100").expect(201);

    Answer answer =
        importBeside(
            "update account set balance = 30, version = 2 where id = 'same-0'",
            "?overwrite=true",
            file("same-", 2, "100"));

    assertThat(counts(answer)).containsExactly(1, 1, 0);
    assertThat(other().get("same-0").balance()).isEqualTo("100.00");
  }

  @Test
  void withoutOverwriteAChangeSinceTheCheckUndoesTheWholeFile() throws SQLException {
    other().put("undone-0", "100").expect(201);

    Answer answer =
        importBeside(
            "update account set balance = 30, version = 2 where id = 'undone-0'",
            "",
            file("undone-", 2, "100"));

    assertThat(faults(answer)).singleElement().asString().contains("holds 30.00, not 100.00");
    other().get("undone-1").expect(404);
  }

  @Test
  void aDryRunWaitsForNoLock() throws SQLException {
    other().put("locked-0", "1").expect(201);

    try (Connection rival = connect();
        Statement statement = rival.createStatement()) {
      rival.setAutoCommit(false);
      statement.execute("select 1 from account where id = 'locked-0' for update");

      assertThat(counts(send(importer(), "?dryRun=true&overwrite=true", file("locked-", 1, "2"))))
          .containsExactly(0, 1, 0);
      rival.rollback();
    }
  }

  @Test
  void refusesTwentyFiveThousandDongOrTwentyFiveUntilSomethingSettlesIt() {
    String file = HEADER + "dong,25.000,VND\n";

    assertThat(faults(send(importer(), "", file)))
        .singleElement()
        .asString()
        .contains("'25.000' is ambiguous", "decimalMark");
    assertThat(total("?dryRun=true&decimalMark=.", file, "VND")).isEqualTo("25");
    assertThat(total("?dryRun=true&decimalMark=,", file, "VND")).isEqualTo("25000");
    assertThat(total("?dryRun=true", file + "dong2,1.000.000,VND", "VND")).isEqualTo("1025000");
    assertThat(total("?dryRun=true", HEADER + "dinar,25.000,KWD", "KWD")).isEqualTo("25.000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      value = {
        "accountId,balance,currency/al,5.00,USD/bob,12=3: The row ends before",
        "accountId,balance,note,currency/s1,1,234.00,=2: The amount",
        "accountId\tbalance\tcurrency\tnote/q1\t1\tEUR\t\"VIP/q2\t2\tEUR\tTV 55\"=2: A quote opens",
        "accountId;balance;currency/d1;1,50;EUR/d2;2,00;EUR/Summe;3,50;=4: 'Summe' looks like",
        "accountId,balance/NULL,1=2: 'NULL' is how",
        "accountId,balance/1.23457E+17,1=2: '1.23457E+17' is a long id",
        "accountId,balance/1e+05,1=2: '1e+05' is a long id",
        "accountId,balance/1042.0,1=2: '1042.0' looks like",
        "accountId,balance,creditLimit/sci,1,1E+06=2: '1E+06' is scientific",
        "accountId,balance/minus,-1=2: With no credit limit",
        "accountId,balance,creditLimit/minus,1,-1=2: A credit limit is never"
      })
  void refusesAFileThatItWouldMisread(String file, String fault) {
    assertThat(faults(send(importer(), "", file.replace('/', '\n'))))
        .singleElement()
        .asString()
        .startsWith(fault);
  }

  @Test
  void namesAWorkbookAndAGarbledCharsetAndCountsEveryFault() {
    Api api = importer();
    byte[] windows =
        "accountId;balance\nb;1\u00a0234,50\n".getBytes(Charset.forName("windows-1252"));

    assertSoftly(
        softly -> {
          softly
              .assertThat(faults(send(api, "", "PK\3\4\24\0\6\0[Content_Types].xml")).get(0))
              .contains("save the sheet as CSV");
          Answer garbled =
              api.send("POST", "/admin/import", "text/csv", BodyPublishers.ofByteArray(windows));
          softly.assertThat(faults(garbled).get(0)).contains("charset=windows-1252");
          Answer many = send(api, "", file("bad-", 100, "x"));
          softly.assertThat(many.json().path("faultCount").asInt()).isEqualTo(100);
        });
  }

  @Test
  void readsATeamsOwnColumnsByTheOptions() {
    String own = "user_id,amount,name,ccy\nown-1,5,Ann,EUR\nown-2,7,Bob,\n";
    String query = "?idColumn=User+ID&balanceColumn=amount&currency=usd&currencyColumn=";

    assertThat(faults(send(importer(), query + "cur", own)).get(0)).contains("'cur'", "name, ccy");
    assertThat(send(importer(), query + "ccy", own).expect(200).body())
        .contains("{\"EUR\":\"5.00\",\"USD\":\"7.00\"}");
    assertThat(send(importer(), "?currency=EURO", HEADER).expect(400).code())
        .isEqualTo("invalid_currency");

    String chinese = "?idColumn=%E8%B4%A6%E6%88%B7&balanceColumn=%E4%BD%99%E9%A2%9D&currency=HKD";
    assertThat(total(chinese, "\u8d26\u6237,\u4f59\u989d,note\nown-3,9,x", "HKD"))
        .isEqualTo("9.00");
  }

  @Test
  void importsAndExportsUnitsOfTheCurrencyTable() throws SQLException {
    execute("insert into currency (code, decimals) values ('WEI_18', 18), ('POINTS', 0)");

    send(importer(), "", HEADER + "unit-1,0.000000000000000001,wei_18\nunit-2,5,POINTS")
        .expect(200);

    assertThat(other().send("GET", "/admin/export").body())
        .contains("unit-1,0.000000000000000001,WEI_18", "unit-2,5,POINTS");
  }

  @Test
  void readsObeysAndExportsCreditLimitsAndFreezes() {
    String header = "accountId,balance,currency,creditLimit,frozen\n";
    String overwrite = "?overwrite=true";
    send(importer(), "", header + "terms-1,-30,,50,\nterms-2,5,,,TRUE").expect(200);

    assertThat(other().get("terms-1").body()).contains("\"available\":\"20.00\"");
    assertThat(other().send("GET", "/admin/export").body().lines())
        .startsWith(header.strip())
        .contains("terms-1,-30.00,CNY,50.00,false", "terms-2,5.00,CNY,0.00,true");
    assertThat(faults(send(importer(), overwrite, HEADER + "terms-1,-51,\nterms-2,6,")))
        .satisfiesExactly(
            fault -> assertThat(fault).contains("overdraw"),
            fault -> assertThat(fault).contains("is frozen"));
    assertThat(faults(send(importer(), "", header + "terms-2,5,,,no")).get(0))
        .contains("another creditLimit or frozen", "overwrite=true");

    send(importer(), overwrite, header + "terms-1,0,,0,\nterms-2,6,,,false").expect(200);
    assertThat(other().send("GET", "/admin/export").body().lines()).startsWith(HEADER.strip());
  }

  @Test
  void leavesHeldFundsCovered() {
    other().put("held-0", "100").expect(201);
    other().send("PUT", "/holds/held", "{\"accountId\":\"held-0\",\"amount\":\"60\"}").expect(201);

    assertThat(faults(send(importer(), "?overwrite=true", file("held-", 1, "59"))).get(0))
        .contains("overdraw");
    send(importer(), "?overwrite=true", file("held-", 1, "60")).expect(200);
    assertThat(other().get("held-0").body()).contains("\"available\":\"0.00\",\"held\":\"60.00\"");
  }

  @Test
  void skippingOpensTheMissingAndReportsTheOthersThatDiffer() {
    for (String id : List.of("skip-same", "skip-more", "skip-cny")) {
      other().put(id, "1").expect(201);
    }
    other()
        .send("PUT", "/balance/skip-yen", "{\"balance\":\"5\",\"currency\":\"JPY\"}")
        .expect(201);
    String file =
        HEADER + "skip-yen,7,\nskip-same,1.0,\nskip-new,2.5,\nskip-more,3,\nskip-cny,1.000,KWD\n";
    String report =
        """
        {"dryRun":%s,"rows":5,"created":1,"updated":0,"unchanged":0,"skipped":4,\
        "totals":{"CNY":"6.50","JPY":"7","KWD":"1.000"},"differenceCount":3,"differences":[\
        {"accountId":"skip-yen","line":2,"balance":"5","currency":"JPY","fileBalance":"7","fileCurrency":"JPY"},\
        {"accountId":"skip-more","line":5,"balance":"1.00","currency":"CNY","fileBalance":"3.00","fileCurrency":"CNY"},\
        {"accountId":"skip-cny","line":6,"balance":"1.00","currency":"CNY","fileBalance":"1.000","fileCurrency":"KWD"}]}""";

    assertThat(send(importer(), "?existing=skip&dryRun=true", file).body())
        .isEqualTo(report.formatted(true));
    other().get("skip-new").expect(404);

    assertThat(send(importer(), "?existing=skip", file).body()).isEqualTo(report.formatted(false));
    assertThat(other().get("skip-new").balance()).isEqualTo("2.50");
    assertThat(
            other().batch("skip-yen", "skip-more", "skip-cny").json().findValuesAsString("version"))
        .containsExactly("1", "1", "1");
    assertThat(send(importer(), "?existing=skip", HEADER + "skip-new,2.5,\n").body())
        .contains("\"skipped\":1", "\"differenceCount\":0,\"differences\":[]");
  }

  @Test
  void skippingListsTheFirstHundredDifferencesInTheFilesOrder() {
    send(importer(), "", file("many-", 2500, "1")).expect(200);

    JsonNode report =
        send(importer(), "?existing=skip", file("many-", 2500, "2")).expect(200).json();

    assertThat(report.required("differenceCount").asInt()).isEqualTo(2500);
    assertThat(report.findValuesAsString("accountId"))
        .isEqualTo(IntStream.range(0, 100).mapToObj(i -> "many-" + i).toList());
  }

  @Test
  void skippingFindsFaultsInTheFileAndNoneInAnAccountsTerms() {
    String header = "accountId,balance,currency,creditLimit,frozen\n";
    send(importer(), "", header + "left-1,5,,,true\nleft-2,5,,,\nleft-3,5,,,\n").expect(200);
    other().send("PUT", "/holds/left", "{\"accountId\":\"left-2\",\"amount\":\"5\"}").expect(201);
    String sound = header + "left-1,6,,,\nleft-2,-1,,,\nleft-3,5,,9,true\nleft-4,1,,,\n";
    String faulty = sound.replace("left-3,5,", "left-3,5.0001,") + "left-1,6,,,\nleft-5,-1,,,\n";

    assertThat(faults(send(importer(), "?existing=skip", faulty)))
        .satisfiesExactly(
            fault -> assertThat(fault).startsWith("4: CNY has 2 decimals"),
            fault -> assertThat(fault).startsWith("6: ").contains("repeated"),
            fault -> assertThat(fault).startsWith("7: With no credit limit"));
    other().get("left-4").expect(404);

    assertThat(
            send(importer(), "?existing=skip", sound)
                .expect(200)
                .json()
                .findValuesAsString("accountId"))
        .containsExactly("left-1", "left-2");
    assertThat(other().get("left-3").version()).isEqualTo(1);
    other().send("PATCH", "/balance/left-1", "{\"frozen\":false}").expect(200);
  }

  @Test
  void skippingWaitsForNoLockOnAnExistingAccount() throws SQLException {
    other().put("taken-0", "1").expect(201);

    try (Connection rival = connect();
        Statement statement = rival.createStatement()) {
      rival.setAutoCommit(false);
      statement.execute("select 1 from account where id = 'taken-0' for update");

      assertThat(counts(send(importer(), "?existing=skip", file("taken-", 2, "2"))))
          .containsExactly(1, 0, 0);
      rival.rollback();
    }
  }

  /** The rival has the last id, so the import waits for it with all other rows behind it. */
  @ParameterizedTest
  @CsvSource({"2, 1", "2500, 999"})
  void skippingHoldsUpNoWriteAndOutlastsALostRace(int rows, int last) throws SQLException {
    String prefix = "live" + rows + "-";
    other().put(prefix + 0, "1.50").expect(201);
    JsonNode report;

    try (Connection rival = connect();
        Statement statement = rival.createStatement()) {
      rival.setAutoCommit(false);
      statement.execute(
          "insert into account (id, balance, currency) values ('%s', 5, 'JPY')"
              .formatted(prefix + last));
      var answer =
          CompletableFuture.supplyAsync(
              () -> send(importer(), "?existing=skip", file(prefix, rows, "1.50")));
      await().atMost(Duration.ofMinutes(1)).until(() -> lastChunkIsBlocked(rows));

      other().adjust(prefix + 0, "1", "during").expect(200);
      assertThat(answer).isNotDone();
      rival.commit();
      report = answer.join().expect(200).json();
    }

    assertThat(report.required("created").asInt()).isEqualTo(rows - 2);
    assertThat(report.required("skipped").asInt()).isEqualTo(2);
    // The check saw neither difference.
    assertThat(report.findValuesAsString("accountId")).containsExactly(prefix + 0, prefix + last);
    assertThat(report.findValuesAsString("balance")).containsExactly("2.50", "5");
    assertThat(other().send("GET", "/admin/export").body().lines())
        .filteredOn(line -> line.startsWith(prefix) && line.contains(",1.50,CNY"))
        .hasSize(rows - 2);
    assertHistoryAddsUp(other(), prefix + (rows == 2 ? 0 : last - 1));
  }

  private boolean lastChunkIsBlocked(int rows) throws SQLException {
    ImportProgress.Stage stage = progress().stage();
    if (stage == null || !stage.phase().equals("applying") || rows - stage.rows() > 2000) {
      return false;
    }
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      return statement.executeQuery(blockedInserts()).next();
    }
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private String total(String query, String file, String currency) {
    return send(importer(), query, file).expect(200).json().at("/totals/" + currency).asString();
  }

  /** Commits a change once the import has checked without seeing it, and waits or has given up. */
  private Answer importBeside(String change, String query, String file) throws SQLException {
    try (Connection rival = connect();
        Statement statement = rival.createStatement()) {
      rival.setAutoCommit(false);
      statement.execute(change);
      var answer = CompletableFuture.supplyAsync(() -> send(importer(), query, file));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  answer.isDone()
                      || Optional.ofNullable(progress().stage())
                          .filter(stage -> stage.phase().equals("applying"))
                          .isPresent());
      rival.commit();
      return answer.join();
    }
  }
}
