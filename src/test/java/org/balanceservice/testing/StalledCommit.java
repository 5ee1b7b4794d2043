package org.balanceservice.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;

/**
 * Holds an update of one account in its commit. A held row would not do: the service waits for one
 * too briefly to be seen doing it.
 */
public final class StalledCommit implements AutoCloseable {
  private static final String STALLED =
      "select count(*) from pg_stat_activity"
          + " where datname = current_database() and wait_event = 'PgSleep'";

  private final TestDatabase database;

  public StalledCommit(TestDatabase database, String accountId) {
    this.database = database;
    database
        .sql()
        .execute(
            """
            create table stalled (id text);
            create function stall() returns trigger language plpgsql as $$ begin
              while exists (select from stalled where id = new.id) loop perform pg_sleep(0.01); end loop;
              return null;
            end $$;
            create constraint trigger stall after update on account
              deferrable initially deferred for each row execute function stall()
            """);
    database.sql().update("insert into stalled values (?)", accountId);
  }

  public void awaitReached() {
    await("a commit stalls")
        .atMost(Duration.ofMinutes(1))
        .until(() -> database.number(STALLED) > 0);
  }

  public void release() {
    database.sql().execute("delete from stalled");
  }

  @Override
  public void close() {
    release();
    database.sql().execute("drop function stall cascade; drop table stalled");
  }
}
