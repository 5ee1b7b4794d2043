package org.balanceservice.db;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

/**
 * The connection pools, and the two ways in which writes, beats and loads use them: one round trip,
 * or a transaction of round trips. All other work is {@code @Transactional}.
 */
public final class Database implements AutoCloseable {

  private record Connections(
      HikariDataSource source, JdbcTemplate jdbc, DataSourceTransactionManager transactions) {}

  private final Dialect dialect;
  private final Map<Pool, Connections> pools = new EnumMap<>(Pool.class);

  private final LongAdder skippedRows = new LongAdder();

  private volatile long timeline;

  Database(Dialect dialect, Map<Pool, HikariDataSource> sources) {
    this.dialect = dialect;
    sources.forEach(
        (pool, source) ->
            pools.put(
                pool,
                new Connections(
                    source, new JdbcTemplate(source), new DataSourceTransactionManager(source))));
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Counts the lines of the log that name no valid account, and so were passed over. */
  public LongAdder skippedRows() {
    return skippedRows;
  }

  /**
   * Statements that commit by themselves. They throw {@code WrongTimeline} if the server is on
   * another, since a pooled connection may outlast a switchover.
   */
  public RoundTrip trip(Pool pool, long timeline) {
    return new Transaction(dialect, connections(pool).jdbc, pool, timeline).trip();
  }

  /** On any timeline. */
  RoundTrip trip(Pool pool) {
    return trip(pool, 0);
  }

  /** Commits the work unless it throws. Each statement sees all that committed before it. */
  public <T> T transaction(Pool pool, long timeline, Function<Transaction, T> work) {
    return run(pool, timeline, TransactionDefinition.ISOLATION_DEFAULT, work);
  }

  /** As {@link #transaction}, but all statements see one state of the database. */
  public <T> T inOneSnapshot(Pool pool, long timeline, Function<Transaction, T> work) {
    return run(
        pool,
        timeline,
        dialect.isolationOfOneSnapshot(),
        transaction -> {
          RoundTrip first = new RoundTrip(connections(pool).jdbc, dialect);
          dialect.beginOneSnapshot(first);
          first.run();
          return work.apply(transaction);
        });
  }

  /** Notes the heartbeat's timeline, and drops the connections that may lead to an earlier one. */
  void opened(long name) {
    if (timeline != 0 && timeline != name) {
      pools.values().stream()
          .map(connections -> connections.source.getHikariPoolMXBean())
          .filter(Objects::nonNull)
          .forEach(HikariPoolMXBean::softEvictConnections);
    }
    timeline = name;
  }

  /** The heartbeat's, or 0. */
  long timeline() {
    return timeline;
  }

  HikariDataSource source(Pool pool) {
    return connections(pool).source;
  }

  @Override
  public void close() {
    pools.values().forEach(connections -> connections.source.close());
  }

  /** Not a {@code TransactionTemplate}, which on a broken connection hides the first failure. */
  private <T> T run(Pool pool, long timeline, int isolation, Function<Transaction, T> work) {
    Connections connections = connections(pool);
    var definition = new DefaultTransactionDefinition();
    definition.setIsolationLevel(isolation);
    var transaction = new Transaction(dialect, connections.jdbc, pool, timeline);
    TransactionStatus status = connections.transactions.getTransaction(definition);
    try {
      T result = work.apply(transaction);
      if (transaction.isStamped()) {
        dialect.durably(transaction, () -> connections.transactions.commit(status));
      } else {
        connections.transactions.commit(status);
      }
      return result;
    } catch (RuntimeException | Error e) {
      try {
        if (!status.isCompleted()) {
          connections.transactions.rollback(status);
        }
      } catch (RuntimeException broken) {
        e.addSuppressed(broken);
      }
      throw e;
    } finally {
      dialect.ended(transaction);
    }
  }

  private Connections connections(Pool pool) {
    return Objects.requireNonNull(pools.get(pool));
  }
}
