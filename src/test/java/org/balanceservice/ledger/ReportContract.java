package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import com.google.common.collect.Lists;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** History's filters, as-of reads, statements, the listing and totals. */
interface ReportContract extends OnALedger {
  Instant START = Instant.parse("2020-01-01T00:00:00Z");

  @Test
  default void historyIsFilteredByWhatALineSays() {
    String id = open("10");
    String name = newId();
    String reference = "订单 100% a&b=c";
    send(
            "PUT",
            "/transfers/" + name,
            "{'legs':[%s],'reference':'%s'}",
            leg(id, open("0"), "1"),
            reference)
        .expect(201);
    hold(ledger().as("shop"), name, id, "1").expect(201);
    capture(name, "{'reference':'%s'}", reference).expect(200);
    String byReference = "?reference=" + URLEncoder.encode(reference, StandardCharsets.UTF_8);

    assertThat(versions(id, byReference)).containsExactly("4", "2");
    assertThat(versions(id, byReference + "&limit=1")).containsExactly("4");
    assertThat(versions(id, byReference + "&before=4")).containsExactly("2");
    assertThat(versions(id, "?reference=%25")).isEmpty();
    assertThat(versions(id, "?actor=shop")).containsExactly("3");
    assertThat(versions(id, "?transferId=" + name)).containsExactly("2");
    assertThat(versions(id, "?holdId=" + name)).containsExactly("4", "3");
    assertThat(changes(id, "?holdId=" + name + "&actor=ops"))
        .containsExactly(changes(id, "").get(0));
    refused(get("/balance/nobody/history?actor=ops"), Problem.ACCOUNT_NOT_FOUND);
  }

  @Test
  default void fromIsInclusiveToIsExclusiveAndAsOfIsInclusive() {
    int count = 2_500;
    String id = withLines(count, "r");
    Random random = new Random(1);
    List<Integer> seconds = Lists.newArrayList(0, 1, count / 2 - 1, count / 2);
    random.ints(8, 0, count / 2).forEach(seconds::add);

    for (int second : seconds) {
      Instant time = START.plusSeconds(second);
      int last = Math.min(count, 2 * second + 1);
      assertThat(get("/balance/" + id + "?asOf=" + time).expect(200).balance())
          .isEqualTo(last + ".00");
      assertThat(versions(id, "?from=" + time + "&to=" + time.plusSeconds(1)))
          .containsExactlyElementsOf(
              Stream.of(2 * second + 1, 2 * second)
                  .filter(v -> v >= 1 && v <= count)
                  .map(String::valueOf)
                  .toList());
    }
    assertThat(get("/balance/" + id + "?asOf=2020-01-01T08:00:00.999999999+08:00").version())
        .isEqualTo(1);
    assertThat(get("/balance/" + id + "?asOf=2021-01-01T00:00:00Z").version()).isEqualTo(count);
    refused(get("/balance/" + id + "?asOf=" + START.minusNanos(1)), Problem.ACCOUNT_NOT_FOUND);
  }

  @Test
  default void asOfShowsTheWholeStateAndNoAccountWhileItWasDeleted() {
    String id = open("0");
    String frozen = patch(id, "{'creditLimit':5,'frozen':true}").body();
    patch(id, "{'frozen':false}").expect(200);
    api().delete(id).expect(204);
    api().put(id, "3").expect(201);
    List<String> times = fields(changes(id, ""), "time");

    assertThat(get("/balance/" + id + "?asOf=" + times.get(3)).body()).isEqualTo(frozen);
    refused(get("/balance/" + id + "?asOf=" + times.get(1)), Problem.ACCOUNT_NOT_FOUND);
    assertThat(get("/balance/" + id + "?asOf=" + times.get(0)).balance()).isEqualTo("3.00");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2019-12-31T19:00:02-0500",
        "2020-01-01%2000:00:02.000000%2B00",
        "2020-01-01+00:00:02+00",
        "2020-01-01T01:00:02+01:00%5BEurope/Berlin%5D"
      })
  default void aTimeIsReadInItsUsualSpellings(String time) {
    String id = withLines(10, "r");

    assertThat(get("/balance/" + id + "?asOf=" + time).expect(200).version()).isEqualTo(5);
    assertThat(versions(id, "?to=" + time)).containsExactly("3", "2", "1");
    assertThat(rows(id, "?from=" + time, "time", "balance"))
        .startsWith("2020-01-01T00:00:02Z 3.00");
  }

  @Test
  default void asOfFurtherAheadThanClocksDifferIsRefused() {
    String id = open("1");
    for (Duration ahead : List.of(Duration.ofSeconds(30), Duration.ofDays(31))) {
      Answer answer = get("/balance/" + id + "?asOf=" + Instant.now().plus(ahead));
      assertThat(refused(answer, Problem.INVALID_PARAMETER)).contains("future");
    }
    refused(get("/balance/" + id + "?asOf=9999-12-31T00:00:00Z"), Problem.INVALID_PARAMETER);
  }

  /** More readers wait than there are connections, and a write goes on meanwhile. */
  @Test
  default void asOfJustAheadWaitsUntilItIsPastAndThenNeverChanges() {
    String id = open("1");
    Instant soon = Instant.now().plusMillis(1_900);
    String path = "/balance/" + id + "?asOf=" + soon;

    List<Answer> answers =
        Waits.atOnce(
            41,
            n -> {
              if (n == 40) {
                return api().adjust(id, "1", "meanwhile");
              }
              Answer answer = get(path);
              assertThat(Instant.now()).isAfter(soon);
              return answer;
            });
    api().adjust(id, "1", "later").expect(200);

    Answer last = get(path).expect(200);
    assertThat(answers.subList(0, 40)).extracting(Answer::body).containsOnly(last.body());
    assertThat(last.version()).isLessThan(3);
  }

  @Test
  default void aStatementOfAPeriodThatHasNotEndedClosesNow() {
    String id = open("5");
    Instant before = Instant.now();
    Instant nextMonth = before.plus(Duration.ofDays(31));

    List<String> running = rows(id, "?to=" + nextMonth, "time", "kind", "balance");
    List<String> notBegun = rows(id, "?from=" + nextMonth + "&to=" + nextMonth, "time");
    String opening = rows(id, "?from=" + nextMonth, "time").get(0);
    Instant after = Instant.now();
    api().adjust(id, "1", "later").expect(200);

    String closing = running.get(2).replace(" closing 5.00", "");
    assertThat(List.of(closing, notBegun.get(0), notBegun.get(1), opening))
        .allSatisfy(time -> assertThat(Instant.parse(time)).isBetween(before, after));
    assertThat(rows(id, "?to=" + closing, "time", "kind", "balance")).isEqualTo(running);
    assertThat(rows(id, "?from=" + closing, "kind", "balance"))
        .containsExactly("opening 5.00", "adjust 6.00", "closing 6.00");
  }

  @Test
  default void aStatementHasNoOpeningBalanceWhileAnOlderChangeMayStillCommit() throws SQLException {
    String id = open("10");
    try (Connection writer = ledger().sql().getDataSource().getConnection();
        Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      statement.execute("select 1 from account where id = '" + id + "' for update");
      refused(get("/balance/" + id + "/statement?from=" + Instant.now()), Problem.ACCOUNT_BUSY);
      writer.rollback();
    }
  }

  /** The fee account's line is as a clock that was a day ahead would have dated it. */
  @Test
  default void historyNeverGoesBackWhenTheClockIsSetBackAndTheAuditReportsIt() {
    String fees = open("1");
    String payer = open("1");
    moveLastChange(fees, "+");
    try {
      transfer(api(), newId(), leg(payer, fees, "1")).expect(201);
      String tomorrow = field(changes(fees, "").get(0), "time");

      assertThat(fields(changes(fees, ""), "time")).containsExactly(tomorrow, tomorrow);
      assertThat(fields(audit(), "subject", "id"))
          .containsExactlyInAnyOrder("account " + fees, "account " + payer);
      assertThat(fields(audit(), "detail"))
          .allSatisfy(detail -> assertThat(detail).contains("future", tomorrow));
    } finally {
      moveLastChange(fees, "-");
      moveLastChange(payer, "-");
    }
    assertThat(audit()).isEmpty();
  }

  @Test
  default void aBadQueryIsRefused() {
    String account = "/balance/" + open("1");
    for (String path :
        List.of(
            account + "?asOf=",
            account + "?asOf=20270131",
            account + "?asOf=2027-01-31",
            account + "?asOf=2027-01-31T23:59:59",
            account + "?asOf=2027-02-30T00:00:00Z",
            account + "?asOf=2027-01-31T23:59:59Z&limit=1",
            account + "/history?from=2027-02-01T00:00:00Z&to=2027-01-01T00:00:00Z",
            account + "/history?reference=%00",
            account + "/statement?to=yesterday",
            account + "/holds?limit=0",
            "/balance?ids=a&asOf=2027-01-31T23:59:59Z",
            "/accounts?limit=1001",
            "/accounts?prefix=%25",
            "/accounts?after=%00")) {
      refused(get(path), Problem.INVALID_PARAMETER);
    }
    refused(get("/balance/nobody/statement"), Problem.ACCOUNT_NOT_FOUND);
  }

  @Test
  default void aStatementHasTheOpeningBalanceEachChangeOldestFirstAndTheClosingBalance() {
    String id = withLines(2_500, "r");

    assertThat(
            rows(
                id,
                "?from=2020-01-01T00:00:02Z&to=2020-01-01T00:00:03Z",
                "time",
                "kind",
                "amount",
                "balance"))
        .containsExactly(
            "2020-01-01T00:00:02Z opening  3.00",
            "2020-01-01T00:00:02Z adjust 1.00 4.00",
            "2020-01-01T00:00:02Z adjust 1.00 5.00",
            "2020-01-01T00:00:03Z closing  5.00");
    assertThat(rows(id, "", "balance"))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(0, 2_501).mapToObj(n -> Math.min(n, 2_500) + ".00").toList());
    assertThat(rows(id, "?to=2019-01-01T00:00:00Z", "kind", "balance", "currency"))
        .containsExactly("opening 0.00 CNY", "closing 0.00 CNY");
    assertThat(rows(id, "?from=2021-01-01T00:00:00Z", "kind", "balance"))
        .containsExactly("opening 2500.00", "closing 2500.00");
  }

  @Test
  default void aStatementFollowsAnIdThatWasOpenedAgainInAnotherCurrency() {
    String id = open("5");
    api().put(id, "0").expect(200);
    api().delete(id).expect(204);
    send("PUT", "/balance/" + id, "{'balance':700,'currency':'JPY'}").expect(201);

    assertThat(rows(id, "", "kind", "balance", "currency"))
        .containsExactly(
            "opening 0.00 CNY",
            "create 5.00 CNY",
            "set 0.00 CNY",
            "delete 0.00 CNY",
            "create 700 JPY",
            "closing 700 JPY");
    assertThat(
            rows(
                id,
                "?from=" + field(changes(id, "").get(0), "time"),
                "kind",
                "balance",
                "currency"))
        .containsExactly("opening 0 JPY", "create 700 JPY", "closing 700 JPY");
  }

  @Test
  default void aCallersTextStaysTextInAStatement() {
    String id = open("5");
    String body =
        JsonMapper.shared().writeValueAsString(Map.of("amount", -1, "reference", "=1+1,\"订单\""));
    api()
        .with("Idempotency-Key", "@key")
        .send("POST", "/balance/" + id + "/adjustments", body)
        .expect(200);
    ledger()
        .behindItsBack("update account_history set actor = '-dba' where account_id = '" + id + "'");

    assertThat(rows(id, "", "amount", "reference", "idempotencyKey", "actor"))
        .contains("-1.00 '=1+1,\"订单\" '@key '-dba");
  }

  @Test
  default void aLongReferenceOfSeveralLinesIsFoundAndKeptWholeInAStatement() {
    String id = open("5");
    String reference = "a+b\r\n\t\"c\",\n" + "😀".repeat(244);
    for (String text : List.of(reference, "March 2027")) {
      String body = JsonMapper.shared().writeValueAsString(Map.of("amount", 1, "reference", text));
      api()
          .with("Idempotency-Key", newId())
          .send("POST", "/balance/" + id + "/adjustments", body)
          .expect(200);
    }

    assertThat(versions(id, "?reference=" + URLEncoder.encode(reference, StandardCharsets.UTF_8)))
        .containsExactly("2");
    assertThat(rows(id, "", "reference")).containsExactly("", "", reference, "'March 2027", "");
  }

  @Test
  default void anIdWithSignsIsFoundByFiltersAndStaysTextInAStatement() {
    String suffix = newId();
    String id = "=a%7C" + suffix;
    String name = "+t+" + suffix;
    api().put(id, "5").expect(201);
    transfer(api(), name, leg("=a|" + suffix, open("0"), "1")).expect(201);
    hold(api(), name, "=a|" + suffix, "1").expect(201);

    for (String inQuery : List.of(name, name.replace("+", "%2B"))) {
      assertThat(versions(id, "?transferId=" + inQuery)).containsExactly("2");
      assertThat(versions(id, "?holdId=" + inQuery)).containsExactly("3");
    }
    assertThat(rows(id, "", "transferId", "holdId")).contains("'" + name + " ", " '" + name);
    assertThat(get("/balance/" + id + "/statement").header("Content-Disposition"))
        .contains("\"statement-=a_" + suffix + ".csv\"");
  }

  /** Neither a sign alone nor a negative number is an id, but an id may start with one. */
  @ParameterizedTest
  @ValueSource(strings = {"+", "~", "-1"})
  default void accountsAreListedByAnyStartOfAnId(String start) {
    String common = start + "x" + newId();
    List<String> ids = List.of(common + "+1", common + "+2");
    ids.forEach(id -> api().put(id, "0").expect(201));

    assertThat(fields(items(get("/accounts?prefix=" + start), "balances"), "accountId"))
        .containsAll(ids)
        .allMatch(id -> id.startsWith(start));
    Answer rest = get("/accounts?prefix=" + common + "+&after=" + ids.get(0));
    assertThat(fields(items(rest, "balances"), "accountId")).containsExactly(ids.get(1));
  }

  @Test
  default void aClientThatStopsReadingAStatementHoldsNoConnection() throws IOException {
    String id = withLines(20_000, "订".repeat(255));
    var pool =
        (HikariDataSource) ledger().instances().get(0).bean(PoolRouter.class).getTargetDataSource();
    try (Socket socket = new Socket()) {
      socket.setReceiveBufferSize(4096);
      socket.setSoTimeout(60_000);
      socket.connect(
          new InetSocketAddress(
              InetAddress.getLoopbackAddress(), ledger().instances().get(0).port()));
      String request =
          "GET /balance/%s/statement HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n";
      socket
          .getOutputStream()
          .write(request.formatted(id, Ledger.key("clerk")).getBytes(StandardCharsets.UTF_8));
      InputStream statement = socket.getInputStream();
      assertThat(new String(statement.readNBytes(12), StandardCharsets.UTF_8)).endsWith("200");

      Waits.patiently()
          .during(Duration.ofMillis(500))
          .until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
      api().adjust(id, "1", "meanwhile").expect(200);

      String rest = new String(statement.readAllBytes(), StandardCharsets.UTF_8);
      assertThat(rest.substring(rest.length() - 100)).contains(",closing,,20000.00,");
    }
  }

  @Test
  default void accountsAreListedByIdAPageAtATime() {
    String prefix = newId();
    for (String suffix : List.of("_z", "_a", "_B", "_", "a", "_9")) {
      api().put(prefix + suffix, "0").expect(201);
    }
    api().delete(prefix + "_9").expect(204);
    String path = "/accounts?limit=2&prefix=" + prefix + "_";

    Answer first = get(path + "&after=0");
    assertThat(fields(items(first, "balances"), "accountId"))
        .containsExactly(prefix + "_", prefix + "_B");
    Answer second = get(path + "&after=" + field(first.json(), "next"));
    assertThat(items(second, "balances"))
        .containsExactly(api().get(prefix + "_a").json(), api().get(prefix + "_z").json());
    assertThat(second.json().propertyNames()).containsExactly("balances");
    assertThat(fields(items(get("/accounts"), "balances"), "accountId")).isNotEmpty().isSorted();
  }

  @Test
  default void totalsAddUpEachCurrencyPastTheSizeOfAnyBalance() {
    hold(open("999999999999999999.999", "KWD"), "30");
    open("1", "KWD");
    assertThat(get("/admin/totals").expect(200).json().at("/totals/KWD").toString())
        .isEqualTo(json("{'accounts':2,'balance':'1000000000000000000.999','held':'30.000'}"));
    refused(ledger().as("shop").send("GET", "/admin/totals"), Problem.INSUFFICIENT_SCOPE);
  }

  /** An account whose version n added 1.00, n / 2 whole seconds after the start. */
  default String withLines(int count, String reference) {
    String id = newId();
    ledger()
        .behindItsBack(
            """
        insert into account_history (account_id, version, kind, amount, balance, currency, reference, changed_at)
        select '%1$s', n, 'adjust', 1, n, 'CNY', '%3$s',
               timestamp with time zone '2020-01-01 00:00:00+00' + cast(n / 2 as int) * interval '1' second
        from generate_series(1, %2$d) g(n);
        insert into account (id, balance, currency, version) values ('%1$s', %2$d, 'CNY', %2$d)"""
                .formatted(id, count, reference));
    return id;
  }

  /** Moves the account's time, and each line that has it, by a day. */
  private void moveLastChange(String id, String sign) {
    ledger()
        .behindItsBack(
            """
            update account_history set changed_at = changed_at %2$s interval '1' day
            where account_id = '%1$s' and changed_at = (select changed_at from account where id = '%1$s');
            update transfer_leg set made_at = made_at %2$s interval '1' day where from_account = '%1$s';
            update account set changed_at = changed_at %2$s interval '1' day where id = '%1$s'"""
                .formatted(id, sign));
  }

  private List<String> versions(String id, String query) {
    return fields(changes(id, query), "version");
  }

  private List<String> rows(String id, String query, String... columns) {
    Answer answer = get("/balance/" + id + "/statement" + query).expect(200);
    assertThat(answer.header("Content-Type")).isEqualToIgnoringCase("text/csv;charset=UTF-8");
    assertThat(answer.body()).startsWith("\uFEFF");
    CSVFormat format = CSVFormat.RFC4180.builder().setHeader().get();
    return Unchecked.get(() -> CSVParser.parse(answer.body().substring(1), format)).stream()
        .map(row -> Stream.of(columns).map(row::get).collect(Collectors.joining(" ")))
        .toList();
  }
}
