package org.balanceservice.store;

import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import javax.sql.DataSource;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.concurrent.Worker;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.slf4j.LoggerFactory;

/**
 * H2 shows a commit at once and writes it later. This syncs it, and holds readers back till then.
 */
final class H2Durability implements Durability {
  /**
   * How long H2 keeps replaced pages. Its default of 45 s makes the file grow with the write rate.
   * It must exceed the time between syncs, or synced pages could be overwritten by unsynced ones.
   */
  private static final Duration RETENTION = Duration.ofMillis(600);

  private static final Duration SYNC_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

  private final MVStore store;
  private final ReadWriteLock unsynced = new ReentrantReadWriteLock(true);
  private final Worker syncer = new Worker("balance-h2-sync");
  private volatile boolean broken;

  H2Durability(DataSource source) {
    try (Connection connection = source.getConnection()) {
      var session = (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
      store = session.getDatabase().getStore().getMvStore();
    } catch (SQLException e) {
      throw new IllegalStateException("The H2 database can't be opened: " + e.getMessage(), e);
    }
    if (store.isPersistent()) {
      store.setRetentionTime((int) RETENTION.toMillis());
      syncer.every(SYNC_PAUSE, store::sync);
    }
  }

  @Override
  public void commit(Runnable commit) {
    unsynced.writeLock().lock();
    try {
      commit.run();
      sync();
    } finally {
      unsynced.writeLock().unlock();
    }
  }

  @Override
  public void awaitDurable() {
    if (!Uninterruptibles.tryLockUninterruptibly(unsynced.readLock(), LONGEST_WAIT)) {
      throw Problem.OVERLOADED.because("The database is still writing a large change to disk.");
    }
    unsynced.readLock().unlock();
    if (broken) {
      throw cannotSync();
    }
  }

  @Override
  public void close() {
    syncer.close();
  }

  /**
   * CHECKPOINT SYNC is not enough: if H2's background writer has just taken the commit, it finds
   * nothing to write and syncs ahead of that writer. A file store operation waits for it.
   */
  private void sync() {
    try {
      if (store.isPersistent()) {
        store.commit();
        store.executeFilestoreOperation(store::sync);
      }
    } catch (RuntimeException e) {
      // What is visible may now never reach the disk, and a later sync can't prove otherwise.
      broken = true;
      LoggerFactory.getLogger(H2Durability.class).error("H2 could not be synced", e);
    }
    if (broken) {
      throw cannotSync();
    }
  }

  private static Refusal cannotSync() {
    return Problem.DATABASE_UNAVAILABLE.because(
        "The database file can't be synced to disk. Fix the disk and restart the service.");
  }
}
