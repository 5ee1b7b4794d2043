package org.balanceservice.ledger.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.cache.redis.Samples.eventually;

import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.balanceservice.faults.Backlog;
import org.balanceservice.ledger.log.LogReader;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Published;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One instance with the feed on, beside one that has it off. */
class FeedIT {
  private static final String RAISE = "update account set balance = balance + 1 where id = '%s'";
  private static final String OPEN =
      "insert into account (id, balance, currency)"
          + " select '%s' || n, 1, 'CNY' from generate_series(1, %d) n";

  @AutoClose private static final TestDatabase database = PostgresServer.shared().newDatabase();
  private static final KafkaBroker kafka = KafkaBroker.shared();
  private static final Published feed = Published.on(kafka, "feed");
  private static ServiceContext writer;
  private static ServiceContext publisher;
  private static Api api;

  @BeforeAll
  static void start() {
    Setup setup = Setup.of(database, kafka).set("balance.namespace", "feed");
    writer = setup.start();
    api = writer.api();
    database.sql().execute(OPEN.formatted("old", LogReader.PAGE_SIZE + 1));
    api.put("old1", "2.00").expect(200);
    database
        .sql()
        .execute(
            "set session_replication_role = replica; update account_history set log_position = 0");
    api.put("old1", "3.00").expect(200);
    publisher = setup.set("balance.feed.enabled", "on").start();
  }

  @AfterAll
  static void stop() {
    publisher.close();
    writer.close();
  }

  @Test
  void theFirstStartPublishesTheHistorySoFarAlsoFromBeforeTheUpgrade() {
    awaitAllOfHistory();

    assertThat(feed.versions()).containsEntry("old1", 3L).containsEntry("old2001", 1L);
  }

  @Test
  void aRecordIsTheLineOfHistoryWithItsAccount() {
    api.put("json", "10.50").expect(201);
    database.sql().execute(RAISE.formatted("json"));
    api.adjust("json", "-11.50", "key-1").expect(200);
    api.delete("json").expect(204);
    feed.await(Map.of("json", 4L));

    var history = api.history("json").json().get("changes").valueStream();
    var records = kafka.records(feed.topic()).stream().filter(r -> r.key().equals("json")).toList();
    assertThat(records.stream().map(r -> JsonMapper.shared().readTree(r.value())))
        .hasSameElementsAs(
            history.map(line -> ((ObjectNode) line).put("accountId", "json")).toList());
    assertThat(records).allMatch(r -> r.headers().lastHeader("deployment") != null);
  }

  @Test
  void aTransactionThatCommitsLateIsNotSkipped() throws SQLException {
    try (var connection = database.connect();
        var statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(OPEN.formatted("late", 1));
      api.put("prompt", "1.00").expect(201);
      feed.await(Map.of("prompt", 1L));
      assertThat(feed.versions()).doesNotContainKey("late1");

      connection.commit();
    }
    feed.await(Map.of("late1", 1L));
  }

  @Test
  void versionsKeepTheirOrderWhenTheLogHasThemTheOtherWayRound() throws Exception {
    api.put("a-hot", "0.00").expect(201);
    api.put("z-hot", "0.00").expect(201);
    awaitAllOfHistory();
    database.takeTheTurnOf("feed");
    try (var connection = database.connect();
        var statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(OPEN.formatted("import", 2 * LogReader.PAGE_SIZE + 10));
      database
          .sql()
          .execute(
              "do $$ begin for i in 1..%d loop %s; end loop; end $$"
                  .formatted(LogReader.PAGE_SIZE + 10, RAISE.formatted("a-hot")));
      api.put("z-hot", "1.00").expect(200);
      statement.execute(RAISE.formatted("a-hot"));
      statement.execute(RAISE.formatted("z-hot"));
      connection.commit();
    }
    api.put("a-hot", "0.00").expect(200);
    awaitRunsOfTheFeed();
    assertThat(feed.versions()).containsEntry("a-hot", 1L).doesNotContainKey("import1");

    Published.endTheTurn(database);
    awaitAllOfHistory();
    assertThat(feed.balances("a-hot")).hasSize(LogReader.PAGE_SIZE + 13);
    assertThat(feed.balances("z-hot")).containsExactly("0.00", "1.00", "2.00");
    assertThat(feed.balances("import1")).hasSize(1);
  }

  @Test
  void versionsKeepTheirOrderWhenALaterOneIsPagesAheadInTheLog() throws Exception {
    database.sql().execute(OPEN.formatted("other", 1));
    database.sql().execute(OPEN.formatted("many", 2500));
    awaitAllOfHistory();
    database.takeTheTurnOf("feed");
    try (var connection = database.connect();
        var statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(RAISE.formatted("other1"));
      database.sql().execute("update account set balance = 2 where id like 'many%'");
      statement.execute(RAISE.formatted("many999"));
      connection.commit();
    }
    // Its answer shows that the publisher's snapshot has both transactions.
    api.put("other1", "5.00").expect(200);
    Published.endTheTurn(database);

    awaitAllOfHistory();
    assertThat(feed.balances("many999")).containsExactly("1.00", "2.00", "3.00");
  }

  @Test
  void aBacklogOfOverlappingTransactionsHasEachLineOnce() throws Exception {
    var backlog = new Backlog("backlog");
    awaitAllOfHistory();
    database.takeTheTurnOf("feed");
    backlog.open(database.dataSource());
    backlog.add(database.dataSource());
    api.put("backlog1", "9.00").expect(200);
    Published.endTheTurn(database);

    awaitAllOfHistory();
    assertThat(kafka.records(feed.topic()))
        .filteredOn(record -> record.key().startsWith("backlog"))
        .hasSize(3 * backlog.accounts().size() + 1);
  }

  @Test
  void aLineThatKafkaRefusesHoldsBackLaterOnesAndNoSnapshot() throws Exception {
    api.put("big", "1.00").expect(201);
    awaitAllOfHistory();
    try (var unused = kafka.refuseRecordsOver(600, feed.topic())) {
      database.takeTheTurnOf("feed");
      String note = "\u4f59".repeat(250);
      api.send("PUT", "/balance/big", "{\"balance\":\"2.00\",\"reference\":\"" + note + "\"}")
          .expect(200);
      api.put("big", "3.00").expect(200);
      Published.endTheTurn(database);

      eventually().until(() -> publisher.bean(Feed.class).lagSeconds() >= 3);
      assertThat(feed.versions()).containsEntry("big", 1L);
      assertThat(publisher.api().send("GET", "/actuator/prometheus").body())
          .containsPattern("balance_feed_lag_seconds [1-9]");
      assertThat(
              database.number(
                  "select count(*) from pg_stat_activity where datname = current_database()"
                      + " and application_name like 'balance%' and xact_start < now() - interval '2 s'"))
          .isZero();
    }
    feed.await(Map.of("big", 3L));
    eventually().until(() -> publisher.bean(Feed.class).lagSeconds() == 0);
  }

  @Test
  void onH2ItGoesOnAfterARestartWithNoGapAndNoRepeat(@TempDir Path folder) {
    Setup setup =
        Setup.of(Setup.h2In(folder))
            .set("balance.namespace", "h2")
            .set("balance.feed.enabled", true);
    Published onH2 = Published.on(kafka, "h2");
    Map<String, Long> expected = new HashMap<>(Map.of("first", 1L));
    try (var service = setup.set("spring.kafka.bootstrap-servers", "no-port").start()) {
      service.api().put("first", "1.00").expect(201);
      for (String balance : List.of("1", "2")) {
        var csv = new StringBuilder("accountId,balance\n");
        for (int i = 0; i <= LogReader.PAGE_SIZE; i++) {
          csv.append("row").append(i).append(',').append(balance).append('\n');
          expected.merge("row" + i, 1L, Long::sum);
        }
        var body = BodyPublishers.ofString(csv.toString());
        service.api().send("POST", "/admin/import?overwrite=true", "text/csv", body).expect(200);
      }
    }
    try (var service = setup.with(kafka).start()) {
      service.api().put("first", "2.00").expect(200);
      expected.put("first", 2L);
      onH2.await(expected);
      assertThat(kafka.records(onH2.topic())).hasSize(2 * LogReader.PAGE_SIZE + 4);
    }
  }

  @Test
  void theManualsStatementPublishesHistoryAgain() {
    awaitAllOfHistory();
    database.sql().update("update log_reader set place = '0', holder = 0 where name = 'feed'");
    Published.endTheTurn(database);
    api.put("again", "1.00").expect(201);

    awaitAllOfHistory();
    assertThat(feed.balances("old2")).hasSize(2);
  }

  @Test
  void withoutKafkaTheStartStops() {
    assertThatThrownBy(() -> new FeedConfiguration(Optional.empty()))
        .hasMessageContaining("balance.feed.enabled");
  }

  /** The scheduler's own runs may come at any time, and these have surely ended. */
  private static void awaitRunsOfTheFeed() {
    publisher.bean(Feed.class).publish();
    publisher.bean(Feed.class).publish();
  }

  private static void awaitAllOfHistory() {
    feed.awaitAllOf(database);
  }
}
