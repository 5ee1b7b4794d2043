package org.balanceservice.bench;

import static java.util.stream.Collectors.joining;

import java.util.stream.IntStream;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.TestDatabase;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

/** The accounts that each target starts with. */
final class Tables {
  /** Ids count up from here. Being of one length, they sort as numbers, and so index quickly. */
  static final int ID_BASE = 100_000_000;

  /** The history load of {@code load.lua} reads this many accounts. */
  private static final int ACCOUNTS_WITH_HISTORY = 100;

  private static final int CHANGES_EACH = 50;

  private Tables() {}

  /** The service's own schema. The accounts bypass its triggers, so they have no history. */
  static TestDatabase forOurs(PostgresServer postgres, int accounts) {
    TestDatabase database = postgres.newDatabase();
    migrations(database).load().migrate();
    return seed(database, accounts);
  }

  /** As {@link #forOurs}, in the storage format of the latest release. */
  static TestDatabase forRelease(PostgresServer postgres, int accounts) {
    TestDatabase database = postgres.newDatabase();
    migrations(database).target("3").load().migrate();
    return seed(database, accounts);
  }

  static FluentConfiguration migrations(TestDatabase database) {
    return Flyway.configure()
        .dataSource(database.dataSource())
        .locations("classpath:db/postgresql");
  }

  /** The same table of accounts, and nothing else. */
  static TestDatabase forPeer(PostgresServer postgres, int accounts) {
    TestDatabase database = postgres.newDatabase();
    database
        .sql()
        .execute(
            """
            create table account (
              id varchar(64) collate "C" primary key,
              balance numeric not null,
              currency varchar(3) not null,
              version bigint not null default 1
            ) with (fillfactor = 80)""");
    return seed(database, accounts);
  }

  /** Vacuums and checkpoints now, or PostgreSQL would do so in the middle of a timed run. */
  private static TestDatabase seed(TestDatabase database, int accounts) {
    database
        .sql()
        .execute(
            """
            set balance.own_write = 'on';
            insert into account (id, balance, currency)
            select %d + n, 1000.00, 'CNY' from generate_series(1, %d) n"""
                .formatted(ID_BASE, accounts));
    database.sql().execute("vacuum (freeze, analyze) account");
    database.sql().execute("checkpoint");
    return database;
  }

  static void addHistory(TestDatabase database) {
    String update =
        "update account set balance = balance + 1 where id between '%d' and '%d';"
            .formatted(ID_BASE + 1, ID_BASE + ACCOUNTS_WITH_HISTORY);
    database.sql().execute(update.repeat(CHANGES_EACH));
  }

  /** A file to import, whose ids are those of a seeded table. */
  static String csv(int accounts, String balance) {
    return IntStream.rangeClosed(1, accounts)
        .mapToObj(n -> (ID_BASE + n) + "," + balance + "\n")
        .collect(joining("", "accountId,balance\n", ""));
  }
}
