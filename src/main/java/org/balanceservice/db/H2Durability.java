package org.balanceservice.db;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import javax.sql.DataSource;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;
import org.slf4j.LoggerFactory;
import org.springframework.util.ReflectionUtils;

/**
 * H2 shows a commit at once and writes it later. This syncs it, and holds readers back till then.
 */
final class H2Durability {
  /**
   * How long H2 keeps replaced pages. Its default of 45 s makes the file grow with the write rate.
   * It must exceed the time between syncs, or synced pages could be overwritten by unsynced ones.
   */
  private static final Duration RETENTION = Duration.ofMillis(600);

  /**
   * Recovery follows a chain of up to 20 chunks from the file's header. None of them may be
   * overwritten, however slowly they were written.
   */
  private static final int VERSIONS_KEPT = 32;

  private static final Method WRITE_HEADER = headerWriter();
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

  private final MVStore store;
  private final ReadWriteLock unsynced = new ReentrantReadWriteLock(true);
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
      store.setVersionsToKeep(VERSIONS_KEPT);
    }
  }

  /** Runs the commit, syncs it, and runs {@code synced} before any reader is let go. */
  void commit(Runnable commit, Runnable synced) {
    unsynced.writeLock().lock();
    try {
      checkIntact();
      commit.run();
      sync();
      synced.run();
    } finally {
      unsynced.writeLock().unlock();
    }
  }

  void awaitDurable() {
    if (!Uninterruptibles.tryLockUninterruptibly(unsynced.readLock(), LONGEST_WAIT)) {
      throw Problem.OVERLOADED.because("The database is still writing a large change to disk.");
    }
    unsynced.readLock().unlock();
    checkIntact();
  }

  /** Must run several times in each {@link #RETENTION}. */
  void syncInBackground() {
    breakOnFailure(store::sync);
  }

  /** H2 closes its store for good when it can't write, as on a full disk. */
  boolean isBroken() {
    return broken || store.isClosed();
  }

  void checkIntact() {
    if (isBroken()) {
      throw cannotSync();
    }
  }

  /**
   * CHECKPOINT SYNC is not enough: if H2's background writer has just taken the commit, it finds
   * nothing to write and syncs ahead of that writer. A file store operation waits for it.
   */
  private void sync() {
    breakOnFailure(
        () -> {
          store.commit();
          store.executeFilestoreOperation(this::syncChunksAndHeader);
        });
    checkIntact();
  }

  private void breakOnFailure(Runnable sync) {
    try {
      if (store.isPersistent()) {
        sync.run();
      }
    } catch (RuntimeException e) {
      // What is visible may now never reach the disk, and a later sync can't prove otherwise.
      broken = true;
      LoggerFactory.getLogger(H2Durability.class).error("H2 could not be synced", e);
    }
  }

  /**
   * When H2 2.5.252 puts a chunk into reused space, it points the header at the chunk before. After
   * a crash it then never finds the new one, synced or not. So the header is written again, once
   * the chunk that it will name is on disk.
   */
  private void syncChunksAndHeader() {
    store.sync();
    ReflectionUtils.invokeMethod(WRITE_HEADER, store.getFileStore());
    store.sync();
  }

  /** H2 has no public way to write the header. A version without this one stops the start. */
  private static Method headerWriter() {
    Method method =
        Objects.requireNonNull(
            ReflectionUtils.findMethod(RandomAccessStore.class, "writeStoreHeader"),
            "This version of H2 is not supported");
    ReflectionUtils.makeAccessible(method);
    return method;
  }

  private static Refusal cannotSync() {
    return Problem.DATABASE_UNAVAILABLE.because(
        "The database file can't be synced to disk. Fix the disk and restart the service.");
  }
}
