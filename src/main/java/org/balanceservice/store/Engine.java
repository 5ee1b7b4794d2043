package org.balanceservice.store;

import com.zaxxer.hikari.HikariDataSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The databases that the service runs on, and the settings that make each safe. */
public enum Engine {
  H2("H2") {
    @Override
    void configure(HikariDataSource source, Pool pool) {
      source.setConnectionInitSql("set lock_timeout " + pool.lockTimeout.toMillis());
      // H2's own shutdown hook would close the file under the requests that are still draining.
      if (!source.getJdbcUrl().toUpperCase(Locale.ROOT).contains("DB_CLOSE_ON_EXIT")) {
        source.addDataSourceProperty("DB_CLOSE_ON_EXIT", "FALSE");
      }
    }
  },

  POSTGRESQL("PostgreSQL") {
    @Override
    void configure(HikariDataSource source, Pool pool) {
      source.addDataSourceProperty("ApplicationName", pool.label());
      // After a switchover, a pool that reached the old primary would stay there and read old rows.
      source.addDataSourceProperty("targetServerType", "primary");
      source.addDataSourceProperty("connectTimeout", "2");
      source.addDataSourceProperty("tcpKeepAlive", "true");
      source.addDataSourceProperty("reWriteBatchedInserts", "true");
      // The server gives up first, so a query that was abandoned doesn't run beside its successor.
      source.addDataSourceProperty(
          "socketTimeout", Long.toString(pool.statementTimeout.toSeconds() + 1));
      List<String> session = new ArrayList<>();
      session.add("set statement_timeout = " + pool.statementTimeout.toMillis());
      session.add("set lock_timeout = " + pool.lockTimeout.toMillis());
      // Frees the row locks of an instance that froze in the middle of a transaction.
      session.add(
          "set idle_in_transaction_session_timeout = " + (pool == Pool.BULK ? "'60s'" : "'2s'"));
      if (pool != Pool.BULK) {
        // A plan that was cached while a table was empty must not scan it once it has grown.
        session.add("set enable_seqscan = off");
        // Only a plain index scan marks dead entries, and each stamped row leaves one that every
        // heartbeat would otherwise visit until the next vacuum.
        session.add("set enable_bitmapscan = off");
        session.add("set jit = off");
      }
      if (pool == Pool.LOADS || pool == Pool.WRITES) {
        // Otherwise a statement with an array of ids is planned anew each time it runs.
        session.add("set plan_cache_mode = force_generic_plan");
      }
      session.add(
          pool == Pool.CHORES
              ? "set synchronous_commit = off"
              : "select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'");
      source.setConnectionInitSql(String.join("; ", session));
    }
  };

  private final String label;

  Engine(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }

  abstract void configure(HikariDataSource source, Pool pool);

  static Engine of(String url) {
    if (url.startsWith("jdbc:postgresql:")) {
      return POSTGRESQL;
    } else if (url.startsWith("jdbc:h2:")
        && !url.matches("(?i)jdbc:h2:(tcp|ssl):.*|.*AUTO_SERVER.*")) {
      return H2;
    }
    throw new IllegalArgumentException(
        "spring.datasource.url must name PostgreSQL (jdbc:postgresql://host/name) or an embedded H2 (jdbc:h2:file:./path)");
  }
}
