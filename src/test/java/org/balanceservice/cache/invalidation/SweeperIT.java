package org.balanceservice.cache.invalidation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;

import java.sql.SQLException;
import java.util.List;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.ledger.log.LogReader;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SweeperIT {
  private static final String RAISE = "update account set balance = balance + 1 where id like ";

  @AutoClose private static final RedisServer redis = RedisServer.start();
  @AutoClose private static final TestDatabase database = PostgresServer.shared().newDatabase();
  private static final Setup setup =
      Setup.of(database, redis).set("spring.data.redis.timeout", "10s");
  private static Cache cache;

  @BeforeAll
  static void start() {
    cache = new Cache(setup.start(), redis);
  }

  @AfterEach
  void mend() {
    cache.allowDeletes();
  }

  @AfterAll
  static void stop() {
    cache.service().close();
  }

  @Test
  void aRefusedDeleteIsOwedUntilItLands() {
    var ids = cached("refused", 1);
    long before = cache.status().retried();
    cache.refuseDeletes();
    cache.service().api().put("refused0", "2.00").expect(200);

    eventually().until(cache::status, now -> now.awaiting() > 0 && now.oldestSeconds() > 0);
    assertThat(cache.count(ids)).isOne();

    cache.allowDeletes();
    cache.awaitDeleted(ids);
    eventually().until(() -> cache.status().retried() == before + 1);
    assertThat(cache.service().api().count("/retry/retried")).isEqualTo(before + 1);
    assertThat(cache.service().api().get("refused0").balance()).isEqualTo("2.00");
  }

  @Test
  void whatChangedWhileNoInstanceRanIsSweptEvenWithABrokerAddressThatKafkaRejects() {
    var ids = cached("left", 2500);
    cache.service().close();
    database.sql().update(RAISE + "'left%'");
    assertThat(redis.commands().keys("*:left*")).hasSize(2500);

    // Like a name that doesn't resolve, it makes the constructor of each of Kafka's clients throw.
    try (var successor = setup.set("spring.kafka.bootstrap-servers", "no-port").start()) {
      var after = new Cache(successor, redis);
      // The start-up's warm-up replaces some of the values itself.
      eventually().until(() -> after.status().retried() > LogReader.PAGE_SIZE);
      String prefix = database.redisKey("");
      String[] keys = ids.stream().map(id -> prefix + id).toArray(String[]::new);
      eventually()
          .untilAsserted(
              () ->
                  assertThat(redis.commands().mget(keys))
                      .noneMatch(held -> held.getValueOrElse("").endsWith("Edition 1</h1>")));
      assertThat(after.status().kafka()).isEqualTo("down");
    } finally {
      start();
    }
  }

  @Test
  void aValueThatIsAsNewAsTheChangeStays() {
    var stale = cached("mixed-old", 1);
    var fresh = cached("mixed-new", 1);
    cache.hold(fresh, 2);

    database.sql().update(RAISE + "'mixed%'");

    cache.awaitDeleted(stale);
    assertThat(cache.count(fresh)).isOne();
  }

  @Test
  void aTransactionThatCommitsLateIsNotPassedOver() throws SQLException {
    var late = cached("late", 1);
    var early = cached("early", 1);
    try (var connection = database.connect();
        var statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(RAISE + "'late%'");
      database.sql().update(RAISE + "'early%'");
      cache.awaitDeleted(early);
      assertThat(cache.count(late)).isOne();

      connection.commit();
    }
    cache.awaitDeleted(late);
  }

  @Test
  void aLineWithABadIdHoldsNothingUp() {
    var ids = cached("behind", 1);
    addLine("not an id", "now()");
    database.sql().update(RAISE + "'behind%'");

    cache.awaitDeleted(ids);
  }

  @Test
  void whileRedisIsDownChangesOlderThanAnyValueAreNotOwed() {
    try {
      redis.kill();
      addLine("ancient", "now() - interval '1 day'");
      eventually().until(() -> database.unswept("ancient") == 0);

      addLine("recent", "now()");
      eventually().until(() -> cache.status().awaiting() == 1);
      assertThat(database.unswept("recent")).isOne();
    } finally {
      redis.restart();
    }
    eventually().until(() -> database.unswept("recent") == 0 && cache.status().awaiting() == 0);
  }

  @Test
  void anIdleSweeperWritesNothing() {
    cached("idle", 1);
    String version = "select xmin::text::bigint from log_reader where held_until is null";
    long before = eventually().until(() -> database.number(version), number -> true);

    Freshness freshness = cache.service().bean(Freshness.class);
    for (int run = 0; run < 3; run++) {
      long ticket = freshness.lastLease().ticket();
      eventually().until(() -> freshness.isHeld() && freshness.lastLease().ticket() > ticket);
      cache.service().bean(Sweeper.class).sweep();
    }

    assertThat(database.number(version)).isEqualTo(before);
  }

  /** Accounts at version 1, in the database and in Redis, that the sweeper is done with. */
  private static List<String> cached(String prefix, int count) {
    database
        .sql()
        .update(
            "insert into account (id, balance, currency)"
                + " select ? || n, 1, 'CNY' from generate_series(0, ? - 1) n",
            prefix,
            count);
    var ids = ids(prefix, count);
    eventually().until(() -> database.unswept(prefix + 0) == 0);
    cache.hold(ids, 1);
    return ids;
  }

  private static void addLine(String id, String time) {
    database
        .sql()
        .update(
            "insert into account_history"
                + " (account_id, version, kind, amount, balance, currency, changed_at, log_position)"
                + (" values (?, 1, 'sql', 0, 0, 'CNY', " + time + ", log_position())"),
            id);
  }
}
