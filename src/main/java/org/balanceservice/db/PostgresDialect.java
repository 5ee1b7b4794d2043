package org.balanceservice.db;

import com.zaxxer.hikari.HikariDataSource;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.balanceservice.cache.freshness.WrongTimeline;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.TransactionDefinition;

/** PostgreSQL, directly or through a pooler in any mode. */
final class PostgresDialect implements Dialect {
  /**
   * A commit that waits for a lost synchronous standby keeps its backend after the instance has
   * given up on it. It keeps its slot too, and with no slot free the instance commits nothing.
   */
  private static final String TAKE_SLOT =
      "exists (select from generate_series(1, 4) slot where pg_try_advisory_xact_lock(?, slot))";

  /**
   * Before it dates a change, a transaction takes a shared advisory lock on this plus the
   * millisecond at which it began. Every role can see that. The trigger mark_writer does so for
   * plain SQL.
   */
  private static final String WRITER_MARK = "(('account'::regclass::oid::bigint & 1048575) << 43)";

  private final int slotKey = new SecureRandom().nextInt();
  private final Map<Pool, String> settings = new EnumMap<>(Pool.class);
  private String schema = "";
  private @Nullable PostgresFleetLog log;

  static void configure(HikariDataSource source, Pool pool) {
    Properties given = source.getDataSourceProperties();
    given.putIfAbsent("ApplicationName", pool.label());
    // After a switchover, a pool that reached the old primary would stay there and read old rows.
    given.putIfAbsent("targetServerType", "primary");
    given.putIfAbsent("connectTimeout", "2");
    given.putIfAbsent("tcpKeepAlive", "true");
    if (pool == Pool.WRITES || pool == Pool.LOADS) {
      // The detail of an error quotes the row, which would put metadata into the log.
      given.putIfAbsent("logServerErrorDetail", "false");
    }
    // The server gives up first, so a query that was abandoned doesn't run beside its successor.
    given.putIfAbsent("socketTimeout", Long.toString(pool.statementTimeout.toSeconds() + 1));
  }

  @Override
  public String label() {
    return "PostgreSQL";
  }

  @Override
  public void open(Database database, String schemaName) {
    schema = identifier(schemaName);
    for (Pool pool : Pool.values()) {
      settings.put(pool, searchPath(schemaName) + settingsOf(pool));
    }
    log = new PostgresFleetLog(database);
  }

  @Override
  public boolean pipelines() {
    return true;
  }

  @Override
  public void begin(RoundTrip trip, Pool pool, long timeline) {
    String name = timeline != 0 ? "(select name from " + schema + ".current_timeline)" : "0";
    trip.query(
        "select " + name + settings.get(pool),
        row -> {
          if (row.getLong(1) != timeline) {
            throw new WrongTimeline();
          }
        });
  }

  /** The driver would set any other level for the session, which behind a pooler is shared. */
  @Override
  public int isolationOfOneSnapshot() {
    return TransactionDefinition.ISOLATION_DEFAULT;
  }

  @Override
  public void beginOneSnapshot(RoundTrip trip) {
    trip.update("set transaction isolation level repeatable read");
  }

  @Override
  public void planByIndex(RoundTrip trip) {
    trip.update(
        "select set_config('enable_' || plan, 'off', true)"
            + " from unnest(array['seqscan', 'bitmapscan', 'hashjoin', 'mergejoin']) plan");
  }

  @Override
  public void planAnew(RoundTrip trip) {
    trip.update("discard plans");
  }

  @Override
  public void waitBriefly(RoundTrip trip) {
    trip.update("select set_config('lock_timeout', '5ms', true)");
  }

  @Override
  public Supplier<Stamp> stamp(RoundTrip trip, Transaction transaction) {
    List<Stamp> stamp = new ArrayList<>(1);
    trip.query(
        """
        select base + pg_current_xact_id()::text::bigint,
          pg_advisory_xact_lock_shared(%s + floor(extract(epoch from now()) * 1000)::bigint),
          clock_timestamp(), %s,
          set_config('balance.own_write', 'on', true)
        from current_timeline"""
            .formatted(WRITER_MARK, TAKE_SLOT),
        row -> {
          if (!row.getBoolean(4)) {
            throw noSlot();
          }
          stamp.add(new Stamp(row.getLong(1), row.getObject(3, OffsetDateTime.class).toInstant()));
        },
        slotKey);
    return () -> stamp.stream().findFirst().orElseThrow(WrongTimeline::new);
  }

  @Override
  public PostgresFleetLog fleetLog() {
    return Objects.requireNonNull(log);
  }

  @Override
  public String amountType() {
    return "numeric";
  }

  /** In the from clause, each array would first be copied into a store of its own. */
  @Override
  public String tableOfArrays(List<String> columns) {
    return "(select unnest(?::varchar[]) as "
        + String.join(", unnest(?::varchar[]) as ", columns)
        + ") u";
  }

  @Override
  public String updateFrom(String table, String source, String assignments) {
    return "update %1$s set %2$s from %3$s where %1$s.id = r.id"
        .formatted(table, assignments, source);
  }

  /**
   * The server must do the check, since the commit is sent before any answer is read. It compares
   * rows only if one is missing, or if a trigger of the team's runs before each row (type 3).
   */
  @Override
  public String writeExactly(
      String table, List<String> columns, String query, UnaryOperator<String> write) {
    String stored = table + "." + String.join(", " + table + ".", columns);
    return """
        with r as (%s), stored as (%s returning %s)
        select refuse_altered_row('%4$s') from (table r except table stored) altered
        where (select count(*) from r) <> (select count(*) from stored) or exists (
          select from pg_trigger where tgrelid = '%4$s'::regclass and tgtype & 3 = 3 and tgfoid <> 'account_prepare'::regproc)"""
        .formatted(query, write.apply("r"), stored, table);
  }

  @Override
  public String rowLock() {
    return " for no key update";
  }

  @Override
  public String tryLockAccount() {
    return "select set_config('idle_in_transaction_session_timeout', '2s', true) from account where id = ?"
        + " for no key update skip locked";
  }

  /** Writes of money neither wait for these locks nor hold them up. */
  @Override
  public String guardRow(String row) {
    return "select 1 from (select from %s for key share skip locked) r, pg_advisory_xact_lock(hashtextextended(:id, 0))"
        .formatted(row);
  }

  @Override
  public Set<String> writersBefore(JdbcClient sql, Instant time) {
    return Set.copyOf(
        sql.sql(
                """
                select virtualtransaction from pg_locks
                where locktype = 'advisory' and objsubid = 1
                  and database = (select oid from pg_database where datname = current_database())
                  and (classid::bigint << 32 | objid::bigint) between %1$s and %1$s + ?"""
                    .formatted(WRITER_MARK))
            .param(time.toEpochMilli())
            .query((row, n) -> row.getString(1))
            .list());
  }

  /** These slots are others than the groups', so that a write of money never lacks one for them. */
  @Override
  public void takeCommitSlot(JdbcClient sql) {
    if (!sql.sql("select " + TAKE_SLOT).param(~slotKey).query(Boolean.class).single()) {
      throw noSlot();
    }
  }

  private static Refusal noSlot() {
    return Problem.DATABASE_UNAVAILABLE.because(
        "Earlier commits have not ended, as when a synchronous standby is gone.");
  }

  @Override
  public String linesInSpans() {
    return """
        (select h.* from unnest(?::bigint[], ?::bigint[]) span(first, last), lateral (
          select * from account_history where log_position >= first and log_position < last and transfer_id is null
          union all
          select * from account_history where log_position >= first and log_position < last and transfer_id is not null
          limit ?) h) h""";
  }

  /** The lines of transfers are indexed by position alone, so the last position is taken whole. */
  @Override
  public String linesByPosition(String columns, String condition, String direction) {
    return """
        (%1$s) union all (
          select %2$s from account_history where transfer_id is not null and %3$s
          order by log_position %4$s fetch first (:limit) rows with ties)
        order by log_position %4$s, account_id %4$s, version %4$s limit :limit"""
        .formatted(
            Dialect.super.linesByPosition(
                columns, "transfer_id is null and " + condition, direction),
            columns,
            condition,
            direction);
  }

  @Override
  public String linesWithKeys() {
    return """
        account_history h where h.idempotency_key is not null and h.account_id || ' ' || h.idempotency_key
          = any(array(select id || ' ' || spelling from unnest(?::varchar[], ?::varchar[]) k(id, spelling)))""";
  }

  static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String literal(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }

  /**
   * Only where it differs. PostgreSQL 18 reports each change of the path, and the driver then drops
   * its prepared statements, so that every transaction would be parsed and planned anew. Temporary
   * tables, which a pooler's other clients may leave behind, come first unless the path names them.
   */
  private static String searchPath(String name) {
    return ", case when current_schemas(true) <> array['pg_catalog', %s]::name[] then set_config('search_path', %s, true) end"
        .formatted(literal(name), literal(identifier(name) + ", pg_temp"));
  }

  private static String settingsOf(Pool pool) {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("statement_timeout", pool.statementTimeout.toMillis());
    values.put("lock_timeout", pool.lockTimeout.toMillis());
    // Frees the row locks of an instance that froze in the middle of a transaction.
    // The other pools hold none of an account, and JPA may take seconds over a first query.
    values.put(
        "idle_in_transaction_session_timeout",
        switch (pool) {
          case WRITES, HEARTBEAT -> "2s";
          case BACKGROUND -> "8s";
          case LOADS -> "15s";
          case BULK -> "60s";
        });
    values.put("jit", "off");
    if (pool != Pool.BULK) {
      // A plan that was cached while a table was empty must not scan it once it has grown.
      values.put("enable_seqscan", "off");
      values.put("enable_bitmapscan", "off");
      // Otherwise a statement with an array is planned anew each time it runs.
      values.put("plan_cache_mode", "force_generic_plan");
    }
    if (pool == Pool.WRITES || pool == Pool.BACKGROUND) {
      // Their rows are looked up by key, whatever the planner guesses of their arrays.
      values.put("enable_hashjoin", "off");
      values.put("enable_mergejoin", "off");
    }
    StringBuilder calls = new StringBuilder();
    values.forEach(
        (name, value) ->
            calls.append(", set_config('%s', %s, true)".formatted(name, literal(value))));
    return calls
        + (pool == Pool.BACKGROUND || pool == Pool.HEARTBEAT
            ? ", set_config('synchronous_commit', 'off', true)"
            : ", case current_setting('synchronous_commit') when 'off' then set_config('synchronous_commit', 'on', true) end");
  }
}
