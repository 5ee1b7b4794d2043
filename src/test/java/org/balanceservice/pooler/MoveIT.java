package org.balanceservice.pooler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.answered;
import static org.balanceservice.platform.Tour.patiently;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.balanceservice.platform.Tour;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.InstalledPostgres;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Published;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A database that is dumped and restored, or replicated logically to another cluster. */
class MoveIT {
  private static PostgresServer source;
  private static RedisServer redis;

  private final TestDatabase old = source.newDatabase();
  @TempDir private Path folder;

  @BeforeAll
  static void start() {
    source = PostgresServer.startInstalled();
    redis = RedisServer.start();
  }

  @AfterAll
  static void stop() {
    redis.close();
    source.close();
  }

  @Test
  void byDumpToAClusterWhoseTransactionIdsAreLower() {
    useTransactionIds(source, 50_000);
    try (ServiceContext service = publishing(old).start()) {
      open(service.api());
    }
    changeWhileTheFeedIsStopped(old);
    try (PostgresServer target = PostgresServer.start()) {
      TestDatabase moved = target.newDatabase();
      InstalledPostgres.run("pg_restore", moved, dump());
      worksAtOnce(moved);
    }
  }

  @Test
  void byLogicalReplicationToAClusterWhoseTransactionIdsAreHigher() {
    try (PostgresServer target = PostgresServer.start()) {
      useTransactionIds(target, 100_000);
      TestDatabase moved = target.newDatabase();
      try (ServiceContext service = publishing(old).start()) {
        InstalledPostgres.run("pg_restore", moved, "--schema-only", dump());
        old.sql().execute("create publication move for all tables");
        subscribe(moved, old, "");
        open(service.api());
      }
      changeWhileTheFeedIsStopped(old);
      String unready = "select count(*) from pg_subscription_rel where srsubstate <> 'r'";
      patiently().until(() -> moved.number(unready) == 0 && lines(moved).equals(lines(old)));
      moved.sql().execute("drop subscription move");
      worksAtOnce(moved);
    }
  }

  /** The copy has the same cluster id, and every row where the original has it. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void byBlueGreenToAPromotedCopyWhoseTransactionIdsHaveFallenBehind(boolean onlyAFlushIsAhead) {
    try (PostgresServer blue = PostgresServer.start(Map.of("wal_level", "logical"))) {
      TestDatabase original = blue.newDatabase();
      original.sql().execute("create publication move for all tables");
      try (ServiceContext service = publishing(original).start()) {
        open(service.api());
      }
      changeWhileTheFeedIsStopped(original);
      try (PostgresServer green = blue.standby()) {
        TestDatabase moved = original.on(green);
        green.holdBack();
        green.promote();
        subscribe(moved, original, "with (copy_data = false)");
        useTransactionIds(blue, 50_000);
        if (!onlyAFlushIsAhead) {
          try (ServiceContext service = publishing(original).start()) {
            service.api().put("meanwhile", "1").expect(201);
            feed().awaitAllOf(original);
          }
        }
        original.sql().update("update fleet set flushed_at = log_position()");
        String flush = "select flushed_at from fleet";
        patiently().until(() -> moved.number(flush) == original.number(flush));
        moved.sql().execute("drop subscription move");

        moved.sql().update("insert into account (id, balance, currency) values ('sql', 1, 'CNY')");
        worksAtOnce(moved);
      }
    }
  }

  private static void subscribe(TestDatabase copy, TestDatabase original, String options) {
    copy.sql()
        .execute(
            "create subscription move connection 'host=%s port=%d dbname=%s user=%s' publication move %s"
                .formatted(
                    Ports.HOST,
                    original.server().port(),
                    original.name(),
                    PostgresServer.USER,
                    options));
    copy.server().set("wal_retrieve_retry_interval", "100ms");
  }

  @Test
  void restoredInPlaceUnderRunningInstances() {
    try (ServiceContext a = publishing(old).start();
        ServiceContext b = publishing(old).start()) {
      List<Api> both = List.of(a.api(), b.api());
      open(a.api());
      String backup = dump();
      a.api().put("buyer", "900").expect(200);
      a.api().put("lost", "1").expect(201);
      a.api().delete("empty").expect(204);
      both.forEach(api -> isCached(api, "buyer", "900.00"));

      // In steps, with time for background work between them, as a large database would give it.
      for (String step : List.of("--clean --section=pre-data", "--section=data")) {
        InstalledPostgres.run("pg_restore", old, ObjectArrays.concat(step.split(" "), backup));
        Unchecked.sleep(Duration.ofSeconds(3));
        b.api().get("shop").expect(503);
        b.api().history("shop").expect(503);
        b.api().put("shop", "5").expect(503);
      }
      InstalledPostgres.run("pg_restore", old, "--section=post-data", backup);
      goesBack(both, "slowly");

      a.api().put("buyer", "900").expect(200);
      InstalledPostgres.run("pg_restore", old, "--clean", "--if-exists", "--exit-on-error", backup);
      goesBack(both, "quickly");
    }
  }

  private void goesBack(List<Api> fleet, String key) {
    // This gives the account the version that the lost balance had.
    assertThat(answered(() -> fleet.get(0).adjust("buyer", "-20", key)).balance())
        .isEqualTo("70.00");
    for (Api api : fleet) {
      isCached(api, "buyer", "70.00");
      answered(() -> api.get("lost")).expect(404);
      answered(() -> api.get("empty")).expect(200);
    }
    feed().awaitAllOf(old);
  }

  /** PostgreSQL looks for a deadlock once, after a second, and ends whoever finds it. */
  @Test
  void aHeartbeatThatWaitsForALockGivesWayToMaintenance() {
    try (ServiceContext service = Setup.of(old).start()) {
      old.sql().execute("begin; lock member; select pg_sleep(2); lock fleet; commit");
      answered(() -> service.api().put("after", "1")).expect(201);
    }
  }

  private static void open(Api api) {
    api.put("buyer", "100").expect(201);
    api.put("shop", "0").expect(201);
    api.put("empty", "0").expect(201);
    Tour.transfer(api, "before", "buyer", "shop", "10").expect(201);
    isCached(api, "shop", "10.00");
  }

  private static void changeWhileTheFeedIsStopped(TestDatabase database) {
    database.sql().update("update account set balance = 11 where id = 'shop'");
  }

  private void worksAtOnce(TestDatabase moved) {
    try (ServiceContext a = publishing(moved).start();
        ServiceContext b = publishing(moved).start()) {
      a.awaitHealthy();
      b.awaitHealthy();
      isCached(a.api(), "shop", "11.00");
      assertThat(Tour.transfer(b.api(), "before", "buyer", "shop", "10").headers().map())
          .containsKey("Idempotent-Replayed");
      Tour.transfer(b.api(), "after", "buyer", "shop", "5").expect(201);
      isCached(a.api(), "shop", "16.00");

      a.api().get("empty").expect(200);
      patiently().until(() -> !redis.commands().keys(old.name() + "*empty").isEmpty());
      assertThat(b.api().get("empty").tier()).isIn("redis", "near");
      feed().awaitAllOf(moved);
      assertThat(feed().balances("shop").stream().distinct())
          .containsExactly("0.00", "10.00", "11.00", "16.00");
      Tour.assertAuditIsClean(a.api());
    }
  }

  /** Every answer has the balance, and soon one comes from memory. */
  private static void isCached(Api api, String id, String balance) {
    patiently()
        .until(
            () -> {
              var answer = answered(() -> api.get(id)).expect(200);
              assertThat(answer.balance()).isEqualTo(balance);
              return answer.tier().equals("near");
            });
  }

  private Setup publishing(TestDatabase database) {
    return Setup.of(database, redis, KafkaBroker.shared())
        .set("balance.namespace", old.name())
        .set("balance.feed.enabled", true);
  }

  private Published feed() {
    return Published.on(KafkaBroker.shared(), old.name());
  }

  private static List<String> lines(TestDatabase database) {
    String all =
        "select concat_ws(' ', account_id, version, balance) from account_history order by 1";
    return database.sql().queryForList(all, String.class);
  }

  private String dump() {
    String file = folder.resolve("balance.dump").toString();
    InstalledPostgres.run("pg_dump", old, "--format=custom", "--file=" + file);
    return file;
  }

  private static void useTransactionIds(PostgresServer server, int count) {
    server
        .sql()
        .execute(
            "do $$ begin for i in 1..%d loop perform pg_current_xact_id(); commit; end loop; end $$"
                .formatted(count));
  }
}
