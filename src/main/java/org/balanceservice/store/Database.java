package org.balanceservice.store;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionStatus;

/** The connection pools, and the one way to commit a change. */
public final class Database implements AutoCloseable {
  private final Engine engine;
  private final Map<Pool, HikariDataSource> sources;
  private final Map<Pool, JdbcTemplate> templates = new EnumMap<>(Pool.class);
  private final Durability durability;

  Database(Engine engine, Map<Pool, HikariDataSource> sources) {
    this.engine = engine;
    this.sources = sources;
    sources.forEach((pool, source) -> templates.put(pool, new JdbcTemplate(source)));
    this.durability =
        engine == Engine.H2 ? new H2Durability(source(Pool.WRITES)) : Durability.BY_SERVER;
  }

  public Engine engine() {
    return engine;
  }

  /** Statements commit by themselves, unless they run inside {@link #change}. */
  JdbcTemplate jdbc(Pool pool) {
    return Objects.requireNonNull(templates.get(pool));
  }

  DataSource source(Pool pool) {
    return Objects.requireNonNull(sources.get(pool));
  }

  /**
   * Runs a transaction that writes its own history and change rows, and returns once it is on disk.
   * The work may mark it rollback-only.
   */
  <T> T change(Pool pool, Function<TransactionStatus, T> work) {
    var transactions = new DataSourceTransactionManager(source(pool));
    TransactionStatus transaction = transactions.getTransaction(null);
    T result;
    try {
      if (engine == Engine.POSTGRESQL) {
        jdbc(pool).execute("set local balance.own_write = 'on'");
      }
      result = work.apply(transaction);
    } catch (RuntimeException | Error e) {
      try {
        transactions.rollback(transaction);
      } catch (RuntimeException broken) {
        e.addSuppressed(broken);
      }
      throw e;
    }
    durability.commit(() -> transactions.commit(transaction));
    return result;
  }

  /** Closes the pool's connections, each once it is idle, and their temporary tables with them. */
  void renew(Pool pool) {
    HikariPoolMXBean connections = Objects.requireNonNull(sources.get(pool)).getHikariPoolMXBean();
    if (connections != null) {
      connections.softEvictConnections();
    }
  }

  /** Returns once everything that a finished read may have seen is on disk. */
  void awaitDurable() {
    durability.awaitDurable();
  }

  @Override
  public void close() {
    durability.close();
    sources.values().forEach(HikariDataSource::close);
  }
}
