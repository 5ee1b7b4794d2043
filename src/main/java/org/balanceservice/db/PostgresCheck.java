package org.balanceservice.db;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import org.balanceservice.support.QuietLog;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.jdbc.UncategorizedSQLException;

/** Looks at the server as the running role, before the pools open. */
final class PostgresCheck {
  private static final Logger log = LoggerFactory.getLogger(PostgresCheck.class);
  private static final QuietLog quietLog = new QuietLog(log);

  /** Sees each failure in each pool, and names the cure for a statement that a pooler lost. */
  static final SQLExceptionOverride POOLER_HINT =
      new SQLExceptionOverride() {
        @java.lang.Override
        public Override adjudicate(SQLException failure) {
          if ("42P05".equals(failure.getSQLState()) || "26000".equals(failure.getSQLState())) {
            quietLog.warn(
                "The pooler does not keep prepared statements apart. Put prepareThreshold=0 in spring.datasource.url, or use PgBouncer 1.21 or later with max_prepared_statements");
          }
          return Override.CONTINUE_EVICT;
        }
      };

  /** The tightest of the limits on connections, and how many it leaves besides this one. */
  private static final String SERVER =
      """
      with others as (
        select usename, datname from pg_stat_activity
        where pid <> pg_backend_pid() and usename is not null and datname is not null
          and application_name <> 'balance-start'),
      limits(name, free) as (
        select 'the server''s max_connections', current_setting('max_connections')::int
          - current_setting('superuser_reserved_connections')::int - (select count(*) from others)
        union all
        select 'the connection limit of role ' || rolname,
          rolconnlimit - (select count(*) from others where usename = rolname)
        from pg_roles where rolname = session_user and rolconnlimit >= 0
        union all
        select 'the connection limit of database ' || datname,
          datconnlimit - (select count(*) from others where others.datname = d.datname)
        from pg_database d where datname = current_database() and datconnlimit >= 0)
      select name, free, pg_backend_pid() as pid,
        current_setting('default_transaction_isolation') as isolation
      from limits order by free limit 1""";

  private PostgresCheck() {}

  static void run(Pools settings, Collection<HikariDataSource> pools, String schema) {
    try (HikariDataSource probe = Pools.opened(settings.forStart());
        Connection connection = probe.getConnection();
        Statement statement = connection.createStatement();
        ResultSet server = statement.executeQuery(SERVER)) {
      server.next();
      // A pooler makes up the process id that it greets a client with.
      if (server.getInt("pid") == connection.unwrap(PGConnection.class).getBackendPID()) {
        requireConnections(pools, server.getString("name"), server.getInt("free"));
        pools.forEach(pool -> fitToOwnSessions(pool, schema));
      } else {
        fitToPooler(pools, server.getString("isolation"));
      }
    } catch (SQLException e) {
      throw new UncategorizedSQLException("Checking the server", SERVER, e);
    }
  }

  /** With too few, the pool for reads could take the connections of writes and the heartbeat. */
  private static void requireConnections(
      Collection<HikariDataSource> pools, String limit, int free) {
    int needed = pools.stream().mapToInt(HikariDataSource::getMaximumPoolSize).sum();
    if (free < needed) {
      throw new FailureAnalyzedException(
          "An instance needs %d database connections, and %s leaves %d."
              .formatted(needed, limit, free),
          "Raise that limit, or lower balance.database.max-loads.");
    }
  }

  private static void fitToOwnSessions(HikariDataSource pool, String schema) {
    // Each statement must see all that committed before it, whatever the server's default.
    pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    // So that no transaction has to change the search path.
    pool.getDataSourceProperties().putIfAbsent("currentSchema", PostgresDialect.identifier(schema));
  }

  private static void fitToPooler(Collection<HikariDataSource> pools, String isolation) {
    if (!isolation.equals("read committed")) {
      throw new FailureAnalyzedException(
          "default_transaction_isolation is %s, which the service can't change behind a pooler."
              .formatted(isolation),
          "Run: alter role ROLE set default_transaction_isolation = 'read committed'");
    }
    // The driver numbers its statements, so a shared session could run another client's instead.
    pools.forEach(pool -> pool.getDataSourceProperties().putIfAbsent("prepareThreshold", "0"));
    log.info(
        "A pooler stands before PostgreSQL, so the driver's default is prepareThreshold=0. If the pooler keeps prepared statements apart, as PgBouncer does from 1.21 with max_prepared_statements, prepareThreshold=5 in the URL is faster.");
  }
}
