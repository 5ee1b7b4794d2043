package org.balanceservice.testing;

import java.sql.Connection;
import java.util.Map;
import javax.sql.DataSource;
import org.balanceservice.cache.freshness.Snapshot;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** One PostgreSQL database. Closing it drops it. */
public record TestDatabase(PostgresServer server, String name)
    implements Dependency, AutoCloseable {
  public String url() {
    return urlAt(server.port());
  }

  @Override
  public Map<String, String> settings() {
    return settings(url());
  }

  /** This database, as reached through a proxy to its server's port. */
  public Dependency through(TcpProxy proxy) {
    return () -> settings(urlAt(proxy.port()));
  }

  /** This database on a standby, or on a server that was restored from its server's backup. */
  public TestDatabase on(PostgresServer other) {
    return new TestDatabase(other, name);
  }

  /** This database on whichever of the two servers is the primary. */
  public Dependency orOn(PostgresServer other) {
    String second = "," + Ports.HOST + ":" + other.port();
    return () -> settings(url().replace("/" + name, second + "/" + name));
  }

  /** Opens a new connection each time it is asked. */
  public DataSource dataSource() {
    return new DriverManagerDataSource(url(), PostgresServer.USER, PostgresServer.PASSWORD);
  }

  /** Plain SQL, autocommitted, as an operator would type it. */
  public JdbcTemplate sql() {
    return new JdbcTemplate(dataSource());
  }

  /** A connection for the caller to close, for a transaction or a lock that it wants to hold. */
  public Connection connect() {
    return Unchecked.get(dataSource()::getConnection);
  }

  /** The number that a query such as {@code select count(*) from account} gives. */
  public long number(String query, Object... arguments) {
    return sql().queryForObject(query, Long.class, arguments);
  }

  /** The Redis key under which the fleet on this database now caches the account. */
  public String redisKey(String accountId) {
    return "balance:" + number("select timeline from fleet") + ":value:" + accountId;
  }

  /** The account's changes that the sweeper has not yet got past. */
  public long unswept(String idPattern) {
    String done = "select split_part(place, ' ', 1) from log_reader where name = 'sweeper'";
    Snapshot swept = Snapshot.parse(sql().queryForObject(done, String.class));
    String lines = "select log_position from account_history where account_id like ?";
    return sql().queryForList(lines, Long.class, idPattern).stream()
        .filter(position -> !swept.sees(position))
        .count();
  }

  /** Stops a reader of the log, "sweeper" or "feed", as if another instance had its turn. */
  public void takeTheTurnOf(String reader) {
    sql()
        .update(
            "update log_reader set holder = -1, held_until = now() + interval '1 hour' where name = ?",
            reader);
  }

  @Override
  public void close() {
    server.sql().execute("drop database if exists " + name + " with (force)");
  }

  String urlAt(int port) {
    return "jdbc:postgresql://" + Ports.HOST + ":" + port + "/" + name;
  }

  static Map<String, String> settings(String url) {
    return Map.of(
        "spring.datasource.url", url,
        "spring.datasource.username", PostgresServer.USER,
        "spring.datasource.password", PostgresServer.PASSWORD);
  }
}
