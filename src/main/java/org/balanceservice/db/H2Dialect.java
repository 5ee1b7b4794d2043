package org.balanceservice.db;

import com.google.common.collect.ImmutableSortedSet;
import com.zaxxer.hikari.HikariDataSource;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.Snapshot;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.TransactionDefinition;

/** The embedded H2. It serves one instance and no plain SQL, so a counter gives log positions. */
final class H2Dialect implements Dialect {
  private final Map<Transaction, Long> running = new HashMap<>();
  private long next;
  private @Nullable H2Durability durability;
  private @Nullable FleetLog log;

  static void configure(HikariDataSource source, Pool pool) {
    source.setConnectionInitSql("set lock_timeout " + pool.lockTimeout.toMillis());
    // H2's own shutdown hook would close the file under the requests that are still draining.
    if (!source.getJdbcUrl().toUpperCase(Locale.ROOT).contains("DB_CLOSE_ON_EXIT")) {
      source.addDataSourceProperty("DB_CLOSE_ON_EXIT", "FALSE");
    }
  }

  @Override
  public String label() {
    return "H2";
  }

  @Override
  public synchronized void open(Database database, String schema) {
    durability = new H2Durability(database.source(Pool.WRITES));
    long timeline = new SecureRandom().nextLong(1, Long.MAX_VALUE);
    long starts =
        database
            .trip(Pool.WRITES)
            .update("update fleet set starts = starts + 1, timeline = ?", timeline)
            .list("select starts from fleet", (row, n) -> row.getLong(1))
            .get(0);
    next = starts << 40;
    log = new H2FleetLog(this, new LogLines(database), timeline);
  }

  @Override
  public boolean pipelines() {
    return false;
  }

  /** Repeatable read would hold for each table by itself. */
  @Override
  public int isolationOfOneSnapshot() {
    return TransactionDefinition.ISOLATION_SERIALIZABLE;
  }

  /** H2's own clock stands still during a transaction, and it runs in this process anyway. */
  @Override
  public synchronized Supplier<Stamp> stamp(RoundTrip trip, Transaction transaction) {
    long position = running.computeIfAbsent(transaction, first -> next++);
    return () -> new Stamp(position, Instant.now().truncatedTo(ChronoUnit.MICROS));
  }

  /** The position ends before readers are let go, so that their next beat sees what they saw. */
  @Override
  public void durably(@Nullable Transaction stamped, Runnable commit) {
    durability().commit(commit, () -> ended(stamped));
  }

  @Override
  public synchronized void ended(@Nullable Transaction transaction) {
    // After a failed sync, nothing that is visible may count as committed.
    if (!isBroken()) {
      running.remove(transaction);
    }
  }

  @Override
  public void awaitDurable() {
    durability().awaitDurable();
  }

  /** Whether only a restart can bring the database back. */
  boolean isBroken() {
    return durability != null && durability.isBroken();
  }

  /** The transactions that have ended by now. */
  synchronized Snapshot snapshot() {
    return new Snapshot(next, ImmutableSortedSet.copyOf(running.values()));
  }

  /** A position of its own, for a change that has no rows. */
  synchronized long nextPosition() {
    return next++;
  }

  @Override
  public FleetLog fleetLog() {
    return Objects.requireNonNull(log);
  }

  /** H2 compares each row that it finds with every key, so more are slower. */
  @Override
  public int maxKeys() {
    return 100;
  }

  @Override
  public String amountType() {
    return "numeric(38, 18)";
  }

  @Override
  public String tableOfArrays(List<String> columns) {
    return "unnest("
        + String.join(", ", Collections.nCopies(columns.size(), "cast(? as varchar array)"))
        + ") u("
        + String.join(", ", columns)
        + ")";
  }

  @Override
  public String updateFrom(String table, String source, String assignments) {
    return "merge into %s t using %s on t.id = r.id when matched then update set %s"
        .formatted(table, source, assignments);
  }

  /** No other program can reach this database to add a trigger. */
  @Override
  public String writeExactly(
      String table, List<String> columns, String query, UnaryOperator<String> write) {
    return write.apply("(" + query + ") r");
  }

  @Override
  public String rowLock() {
    return " for update";
  }

  /**
   * The lock must not be left to the rollback. If H2 2.5.252 saves its file just then, it puts the
   * old row back twice, and the second time undoes what another transaction has written to it.
   */
  @Override
  public String tryLockAccount() {
    return "select id from account where id = ? for update skip locked; commit";
  }

  @Override
  public String guardRow(String row) {
    return "select 1 from " + row + " for update";
  }

  @Override
  public synchronized Set<String> writersBefore(JdbcClient sql, Instant time) {
    return running.values().stream().map(String::valueOf).collect(Collectors.toSet());
  }

  /** The outer join keeps the spans first, so that each is a range of the index. */
  @Override
  public String linesInSpans() {
    return """
        unnest(cast(? as bigint array), cast(? as bigint array)) span(lo, hi)
        left join account_history h on h.log_position >= span.lo and h.log_position < span.hi
        where h.version is not null and cast(? as int) > 0""";
  }

  @Override
  public String linesWithKeys() {
    return """
        unnest(cast(? as varchar array), cast(? as varchar array)) k(id, spelling)
        left join account_history h on h.account_id = k.id and h.idempotency_key = k.spelling""";
  }

  H2Durability durability() {
    return Objects.requireNonNull(durability);
  }
}
