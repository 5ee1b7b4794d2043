package org.balanceservice.ledger.feed;

import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.answered;
import static org.balanceservice.platform.Tour.patiently;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.balanceservice.faults.Backlog;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Published;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** Both of the manual's consumers stay right when commits are lost, or a publisher freezes. */
class FeedFaultsIT {
  @AutoClose private static final PostgresServer server = PostgresServer.start();
  private static final KafkaBroker kafka = KafkaBroker.shared();

  @AutoClose private final TestDatabase database = server.newDatabase();
  private final String namespace = UUID.randomUUID().toString();
  private final Published feed = Published.on(kafka, namespace);

  @Test
  void lostCommitsAreCorrectedWhetherOrNotMoreIsWritten() {
    try (ServiceContext service = publishing(database).start()) {
      Api api = service.api();
      List.of("rewritten", "quiet", "untouched").forEach(id -> api.put(id, "1.00").expect(201));
      api.put("deleted", "0").expect(201);
      api.put("reopened", "0").expect(201);
      api.delete("reopened").expect(204);
      Path backup = server.backUp();
      List.of("rewritten", "quiet").forEach(id -> api.put(id, "500.00").expect(200));
      List.of("created", "reopened").forEach(id -> api.put(id, "500.00").expect(201));
      api.delete("deleted").expect(204);
      feed.awaitAllOf(database);

      server.restore(backup);
      feed.awaitAllOf(database);
      answered(() -> api.put("rewritten", "7.00")).expect(200);

      feed.awaitAllOf(database);
      assertThat(feed.balances("rewritten")).endsWith("7.00");
      assertThat(feed.records("untouched")).noneMatch(record -> record.has("exists"));
      assertThat(feed.consumers(READ_UNCOMMITTED).undone).hasSize(5);
      JsonNode line = feed.records("quiet").get(0);
      JsonNode correction = feed.records("quiet").get(2);
      assertThat(correction.get("kind").asString()).isEqualTo("correction");
      assertThat(correction.get("amount").asString()).isEqualTo("0.00");
      assertThat(correction.propertyNames()).containsAll(line.propertyNames());
      assertThat(feed.records("created").get(1).propertyNames()).containsAll(line.propertyNames());
    }
  }

  /** The backup's place is older than its lines, so the topic has both kept and lost lines. */
  @Test
  void manyPagesThatWereLostWhileNoInstanceRanAreUndoneAndNoOthers() throws SQLException {
    var backlog = new Backlog("many");
    publishing(database).start().close();
    backlog.open(database.dataSource());
    try (TestDatabase restored = server.copyOf(database)) {
      backlog.add(database.dataSource());
      publishAllOf(database);

      restored.sql().update("update account set balance = 7 where id like 'many1%'");
      publishAllOf(restored);

      assertThat(feed.consumers(READ_UNCOMMITTED).undone).hasSize(2 * backlog.accounts().size());
    }
  }

  @Test
  void aSecondLossThatTakesTheRecordOfTheFirstCorrectionUndoesOnlyWhatItLost() {
    publishing(database).start().close();
    set(database, 1);
    try (TestDatabase second = server.copyOf(database)) {
      set(database, 500);
      publishAllOf(database);
      set(second, 2);
      try (TestDatabase third = server.copyOf(second)) {
        set(second, 600);
        publishAllOf(second);
        set(third, 3);
        publishAllOf(third);
      }
    }

    assertThat(feed.consumers(READ_UNCOMMITTED).undone)
        .extracting(line -> line.get("balance").asString())
        .containsExactly("500.00", "600.00");
  }

  @Test
  void aLaterBackupThatIsRestoredAfterAnEarlierOneBringsItsLinesBack() {
    publishing(database).start().close();
    set(database, 1);
    try (TestDatabase earlier = server.copyOf(database)) {
      set(database, 2);
      set(database, 3);
      publishAllOf(database);
      set(earlier, 500);
      publishAllOf(earlier);
    }
    publishAllOf(database);
  }

  @Test
  void onH2ACopyOfTheFilesThatIsPutBackIsCorrected(@TempDir Path live, @TempDir Path backup)
      throws IOException {
    try (ServiceContext service = publishing(Setup.h2In(live)).start()) {
      service.api().put("a", "1.00").expect(201);
      feed.await(Map.of("a", 1L));
    }
    FileSystemUtils.copyRecursively(live, backup);
    try (ServiceContext service = publishing(Setup.h2In(live)).start()) {
      service.api().put("a", "500.00").expect(200);
      service.api().put("b", "500.00").expect(201);
      feed.await(Map.of("a", 2L, "b", 1L));
    }
    try (ServiceContext service = publishing(Setup.h2In(backup)).start()) {
      service.api().put("a", "7.00").expect(200);

      patiently().until(() -> feed.balances("a"), balances -> balances.contains("7.00"));
      assertThat(feed.balances("a")).containsSubsequence("500.00", "1.00", "7.00");
      assertThat(feed.versions()).isEqualTo(Map.of("a", 2L));
    }
  }

  @Test
  void aPublisherThatWakesAfterAnotherTookOverAddsNothing() {
    try (ServiceContext sleeper = publishing(database).with(Freezer.INSTALLED).start();
        var freeze = Freezer.before("\"balance\":\"2.00\"")) {
      database
          .sql()
          .execute(
              "insert into account (id, balance, currency) values ('a', 1, 'CNY');"
                  + " update account set balance = 2");
      freeze.awaitBegin();
      set(database, 3);
      Published.endTheTurn(database);
      publishAllOf(database);

      freeze.wake(sleeper);

      assertThat(feed.balances("a")).endsWith("3.00");
      set(database, 4);
      feed.awaitAllOf(database);
    }
  }

  /** Only a consumer of uncommitted records has seen the lines before the one that it froze at. */
  @Test
  void aPageThatWasSentInPartAndThenLostInPartIsCorrected() {
    publishing(database).start().close();
    set(database, 1);
    try (TestDatabase restored = server.copyOf(database)) {
      set(database, 500);
      set(database, 600);
      var freeze = Freezer.before("\"balance\":\"600.00\"");
      try (ServiceContext sleeper = publishing(database).with(Freezer.INSTALLED).start();
          freeze) {
        patiently().until(() -> feed.balances("a").contains("500.00"));
        publishAllOf(restored);

        database.close();
        freeze.wake(sleeper);

        assertThat(feed.balances("a")).doesNotContain("600.00");
        feed.awaitAllOf(restored);
      }
    }
  }

  private static void set(TestDatabase database, int balance) {
    database
        .sql()
        .update(
            "insert into account (id, balance, currency) values ('a', ?, 'CNY')"
                + " on conflict (id) do update set balance = excluded.balance",
            balance);
  }

  private void publishAllOf(TestDatabase source) {
    try (ServiceContext unused = publishing(source).start()) {
      feed.awaitAllOf(source);
    }
  }

  private Setup publishing(Dependency source) {
    return Setup.of(source, kafka)
        .set("balance.namespace", namespace)
        .set("balance.feed.enabled", true);
  }
}
