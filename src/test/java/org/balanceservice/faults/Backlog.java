package org.balanceservice.faults;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/**
 * Gives the feed more than two pages at once, from two transactions that overlap, so that the log
 * has an account's versions the wrong way round.
 */
public final class Backlog {
  private static final int ACCOUNTS = 2500;

  private final String prefix;

  public Backlog(String prefix) {
    this.prefix = prefix;
  }

  public List<String> accounts() {
    return IntStream.rangeClosed(1, ACCOUNTS).mapToObj(n -> prefix + n).toList();
  }

  public void open(DataSource database) throws SQLException {
    try (Connection connection = database.getConnection();
        Statement sql = connection.createStatement()) {
      sql.execute(
          "insert into account (id, balance, currency)"
              + " select '%s' || n, 0, 'CNY' from generate_series(1, %d) n"
                  .formatted(prefix, ACCOUNTS));
    }
  }

  /** The transaction that begins first commits last, and changes every account after the other. */
  public void add(DataSource database) throws SQLException {
    String raise = "update account set balance = balance + 1 where id like '" + prefix + "%'";
    try (Connection slow = database.getConnection();
        Connection quick = database.getConnection();
        Statement first = slow.createStatement();
        Statement second = quick.createStatement()) {
      slow.setAutoCommit(false);
      first.execute("select pg_current_xact_id()");
      second.execute(raise);
      first.execute(raise);
      slow.commit();
    }
  }
}
