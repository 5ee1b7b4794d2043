package org.balanceservice.ledger.bulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.ledger.bulk.Imports.file;
import static org.balanceservice.ledger.bulk.Imports.send;

import java.sql.Connection;
import java.sql.SQLException;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Import and export on two instances that share PostgreSQL and Redis. */
class PostgresImportIT extends ImportPromises {
  private static final String KEY = "a-key-of-the-finance-team-0123456789";

  private TestDatabase database;
  private RedisServer redis;
  private ServiceContext first;
  private ServiceContext second;

  @BeforeAll
  void start() {
    database = PostgresServer.shared().newDatabase();
    redis = RedisServer.start();
    first = Setup.of(database, redis).set("balance.callers.admin", "finance:" + KEY).start();
    second = Setup.of(database, redis).start();
    second.awaitHealthy();
  }

  @Test
  void historyNamesTheCaller() {
    send(importer(), "", file("actor-", 1, "1")).expect(200);

    assertThat(
            database
                .sql()
                .queryForList(
                    "select actor from account_history where account_id = 'actor-0'", String.class))
        .containsExactly("finance");
  }

  @Test
  void skippingGivesUpOnADuplicateKeyThatIsNoRace() throws SQLException {
    execute(
        """
        create table once (id int primary key);
        create function note_once() returns trigger language plpgsql as
          'begin insert into once values (1); return null; end';
        create trigger note_once after insert on account
          for each row when (new.id like 'once-%') execute function note_once()""");

    assertThat(send(importer(), "?existing=skip", file("once-", 2, "1")).expect(503).code())
        .isEqualTo("account_busy");

    assertThat(database.number("select count(*) from account where id like 'once-%'")).isZero();
    execute("drop trigger note_once on account");
  }

  @AfterAll
  void stop() {
    second.close();
    first.close();
    redis.close();
    database.close();
  }

  @Override
  Api importer() {
    return first.api().withKey(KEY);
  }

  @Override
  Api other() {
    return second.api();
  }

  @Override
  ImportProgress progress() {
    return first.context().getBean(ImportProgress.class);
  }

  @Override
  Connection connect() {
    return database.connect();
  }

  @Override
  String blockedInserts() {
    return "select 1 from pg_stat_activity where datname = current_database() and wait_event = 'transactionid'";
  }
}
