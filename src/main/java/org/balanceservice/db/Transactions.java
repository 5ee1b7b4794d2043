package org.balanceservice.db;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Spring's transaction manager, with what every {@code @Transactional} method needs here: a place
 * in the bulkhead, the pool's schema and timeouts, the check of the timeline, and a durable commit.
 */
final class Transactions extends JpaTransactionManager {
  private static final long serialVersionUID = 1L;

  private final transient PoolRouter router;
  private final transient Dialect dialect;
  private final transient LoadLimit limit;
  private final transient JdbcTemplate jdbc;

  Transactions(PoolRouter router, Dialect dialect, LoadLimit limit) {
    this.router = router;
    this.dialect = dialect;
    this.limit = limit;
    jdbc = new JdbcTemplate(router);
  }

  @Override
  protected void doBegin(Object transaction, TransactionDefinition asked) {
    var definition = new DefaultTransactionDefinition(asked);
    if (seesOneSnapshot(asked)) {
      definition.setIsolationLevel(dialect.isolationOfOneSnapshot());
    }
    Runnable leave = router.pool() == Pool.LOADS ? limit.enter() : () -> {};
    try {
      super.doBegin(transaction, definition);
    } catch (RuntimeException | Error e) {
      leave.run();
      throw e;
    }
    TransactionSynchronizationManager.bindResource(transaction, leave);
  }

  @Override
  protected void prepareSynchronization(
      DefaultTransactionStatus status, TransactionDefinition definition) {
    super.prepareSynchronization(status, definition);
    if (status.isNewTransaction()) {
      RoundTrip first = new RoundTrip(jdbc, dialect);
      if (seesOneSnapshot(definition)) {
        dialect.beginOneSnapshot(first);
      }
      dialect.begin(first, router.pool(), router.timeline());
      try {
        first.run();
      } catch (RuntimeException | Error e) {
        // Spring would leave the transaction open, and its connection bound to this thread.
        rollback(status);
        throw e;
      }
    }
  }

  @Override
  protected void doCommit(DefaultTransactionStatus status) {
    if (status.isReadOnly() || router.pool() == Pool.BACKGROUND) {
      super.doCommit(status);
    } else {
      dialect.durably(null, () -> super.doCommit(status));
    }
  }

  /** Only a broken connection fails this, and its exception would hide the one that broke it. */
  @Override
  protected void doRollback(DefaultTransactionStatus status) {
    try {
      super.doRollback(status);
    } catch (RuntimeException broken) {
      logger.debug("The server will roll the transaction back", broken);
    }
  }

  @Override
  protected void doCleanupAfterCompletion(Object transaction) {
    try {
      super.doCleanupAfterCompletion(transaction);
    } finally {
      ((Runnable) TransactionSynchronizationManager.unbindResource(transaction)).run();
    }
  }

  private static boolean seesOneSnapshot(TransactionDefinition definition) {
    return definition.getIsolationLevel() == TransactionDefinition.ISOLATION_REPEATABLE_READ;
  }
}
