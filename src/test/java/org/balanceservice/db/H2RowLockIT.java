package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A read as of a time locks an account for a moment and rolls back, while writers commit. */
class H2RowLockIT {
  private static final int WRITES = 30_000;

  private final AtomicBoolean done = new AtomicBoolean();

  @Test
  void aReadersLockUndoesNoWrite(@TempDir Path directory) throws SQLException {
    String url = "jdbc:h2:" + directory.resolve("race") + ";LOCK_TIMEOUT=60000";
    try (Connection keepsItOpen = DriverManager.getConnection(url)) {
      JdbcTemplate sql = sqlOn(keepsItOpen);
      sql.execute("create table account (id varchar primary key, version int) as values ('a', 0)");

      Waits.atOnce(6, n -> Unchecked.get(() -> play(n, url)));

      assertThat(sql.queryForObject("select version from account", Integer.class))
          .isEqualTo(WRITES);
    }
  }

  /** One thread writes, one saves the file, and the others read. */
  private int play(int role, String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      connection.setAutoCommit(false);
      JdbcTemplate sql = sqlOn(connection);
      for (int round = 0; role == 0 ? round < WRITES : !done.get(); round++) {
        switch (role) {
          case 0 -> {
            sql.update("update account set version = version + 1 where id = 'a'");
            connection.commit();
          }
          case 1 -> sql.execute("checkpoint");
          default -> {
            sql.queryForList(new H2Dialect().tryLockAccount(), "a");
            connection.rollback();
          }
        }
      }
      return role;
    } finally {
      done.set(true);
    }
  }

  private static JdbcTemplate sqlOn(Connection connection) {
    return new JdbcTemplate(new SingleConnectionDataSource(connection, true));
  }
}
