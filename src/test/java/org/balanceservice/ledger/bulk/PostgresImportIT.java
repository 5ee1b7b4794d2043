package org.balanceservice.ledger.bulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.ledger.bulk.Imports.file;
import static org.balanceservice.ledger.bulk.Imports.send;

import java.sql.Connection;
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
}
