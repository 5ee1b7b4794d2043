package org.balanceservice.faults;

import static org.balanceservice.faults.Patience.eventually;

import java.sql.Connection;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;

/** An open transaction whose lock stalls the service's queries in the middle. */
final class HeldLock implements AutoCloseable {
  private static final String WAITING =
      " from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";

  private final TestDatabase database;
  private final Connection connection;

  private HeldLock(TestDatabase database) {
    this.database = database;
    connection = database.connect();
    Unchecked.run(
        () -> {
          connection.setAutoCommit(false);
          try (var statement = connection.createStatement()) {
            statement.execute("lock table account");
          }
        });
  }

  /** Stalls each query that reads or writes accounts. */
  static HeldLock onAllAccounts(TestDatabase database) {
    return new HeldLock(database);
  }

  /** How many connections, of any name, are waiting for a lock now. */
  long waiters() {
    return database.number("select count(*)" + WAITING);
  }

  /** Ends the waiting connections as a server that shuts down does, and returns their number. */
  long endWaiters() {
    return database.number("select count(pg_terminate_backend(pid, 5000))" + WAITING);
  }

  void awaitWaiters() {
    eventually("a query waits for the lock").until(() -> waiters() > 0);
  }

  @Override
  public void close() {
    Unchecked.run(connection::close);
  }
}
