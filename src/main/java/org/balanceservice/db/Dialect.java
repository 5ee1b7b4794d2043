package org.balanceservice.db;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.balanceservice.cache.freshness.FleetLog;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** All that differs between H2 and PostgreSQL. */
public interface Dialect {
  /**
   * What a transaction puts on the rows that it writes.
   *
   * @param now the database's clock
   */
  record Stamp(long position, Instant now) {}

  /** H2 or PostgreSQL. */
  String label();

  /** Called once, when the tables are there. */
  void open(Database database, String schema);

  /** Whether several statements can be sent at once. */
  boolean pipelines();

  /**
   * Adds what must come first in each transaction. Nothing is set for longer, because behind a
   * pooler the next transaction on this connection may be anybody's.
   *
   * @param timeline unless it is 0, the trip fails with {@code WrongTimeline} on any other
   */
  default void begin(RoundTrip trip, Pool pool, long timeline) {}

  /** The level to ask Spring for, so that a transaction sees one state of the database. */
  int isolationOfOneSnapshot();

  /** Adds what such a transaction must run before all else. */
  default void beginOneSnapshot(RoundTrip trip) {}

  /** Adds what keeps a plan that was made for an empty table from scanning a full one. */
  default void planByIndex(RoundTrip trip) {}

  /** Adds what has the next statements planned for the tables as large as they are now. */
  default void planAnew(RoundTrip trip) {}

  /**
   * Adds what makes the rest of a transaction give up on a lock almost at once. On H2 only an
   * import holds locks, and skipping held and absent rows gets around those.
   */
  default void waitBriefly(RoundTrip trip) {}

  /** Adds the step that lets a transaction write accounts and history. Put it after the locks. */
  Supplier<Stamp> stamp(RoundTrip trip, Transaction transaction);

  /**
   * Runs a commit, and returns once it is on disk.
   *
   * @param stamped the transaction, if it has written to the log
   */
  default void durably(@Nullable Transaction stamped, Runnable commit) {
    commit.run();
  }

  /** Called when a transaction has ended, well or badly. */
  default void ended(Transaction transaction) {}

  /**
   * Returns once everything that a finished read may have seen is on disk, as it is at once on
   * PostgreSQL.
   */
  default void awaitDurable() {}

  FleetLog fleetLog();

  /** The most keys that one statement should look up. */
  default int maxKeys() {
    return Integer.MAX_VALUE;
  }

  /** The type to which an amount can be cast without rounding. */
  String amountType();

  /** A table expression {@code u} with these columns, from one text array for each. */
  String tableOfArrays(List<String> columns);

  /** Sets columns of the table from the rows of {@code source r} that have the same id. */
  String updateFrom(String table, String source, String assignments);

  /**
   * A statement that writes the rows of a query, and fails if a trigger skips or alters one.
   *
   * @param write makes the insert, update or delete from a table expression {@code r} of the rows
   */
  String writeExactly(
      String table, List<String> columns, String query, UnaryOperator<String> write);

  /** The clause that locks rows against other writers, and not against foreign keys to them. */
  String rowLock();

  /**
   * A query that locks the account with the given id and gives a row, unless another transaction
   * holds it. An instance that then freezes keeps the lock no longer than a writer would.
   */
  String tryLockAccount();

  /**
   * A query that keeps a row from being deleted, and takes turns with others of its kind. It gives
   * nothing if it can't have the row.
   *
   * @param row a table and a condition on its key {@code :id}
   */
  String guardRow(String row);

  /** Names the open transactions that may have dated a change at or before this time. */
  Set<String> writersBefore(JdbcClient sql, Instant time);

  /**
   * For a transaction that will commit outside the groups of writes. It refuses if too many such
   * commits have not ended.
   */
  default void takeCommitSlot(JdbcClient sql) {}

  /**
   * A table expression {@code h} of the lines of history within spans. Its parameters are the
   * spans' firsts, their ends, and the most lines to take from each.
   */
  String linesInSpans();

  /** A table expression {@code h} of the lines that an array of accounts and one of keys name. */
  String linesWithKeys();

  /**
   * A query of these columns for the first {@code :limit} lines that meet a condition on the
   * position, in the order of position, account and version.
   *
   * @param direction asc or desc
   */
  default String linesByPosition(String columns, String condition, String direction) {
    return "select %s from account_history where %s order by log_position %3$s, account_id %3$s, version %3$s limit :limit"
        .formatted(columns, condition, direction);
  }
}
