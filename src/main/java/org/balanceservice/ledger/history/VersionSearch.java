package org.balanceservice.ledger.history;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;
import org.balanceservice.db.Database;
import org.balanceservice.db.Dialect;
import org.balanceservice.ledger.rules.AccountId;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;

/**
 * Finds an account's versions by time. Its history never goes back in time, so a search of the
 * primary key does that in four queries for a million lines, and writes pay for no further index.
 */
@Component
@Transactional(readOnly = true)
public class VersionSearch {
  private static final int PROBES = 32;

  /** A transaction that has been open for longer than this is not waited for. */
  private static final Duration RECENT = Duration.ofHours(1);

  /** Both ends are included. The newest version of an id that never existed is 0. */
  public record Range(long first, long last, long newest) {}

  private record Probe(long version, @Nullable OffsetDateTime time) {}

  private final JdbcClient sql;
  private final Dialect dialect;

  VersionSearch(JdbcClient sql, Database database) {
    this.sql = sql;
    this.dialect = database.dialect();
  }

  /** The database's clock, which dates history. */
  Instant now() {
    return sql.sql("select current_timestamp").query(OffsetDateTime.class).single().toInstant();
  }

  /** Refuses an id that never existed. */
  long newest(AccountId id) {
    return findNewest(id).orElseThrow(id::notFound);
  }

  private Optional<Long> findNewest(AccountId id) {
    return sql.sql(
            "select version from account_history where account_id = ? order by account_id desc, version desc limit 1")
        .param(id.value())
        .query(Long.class)
        .optional();
  }

  /** A transfer has one line on each of its accounts. */
  public Optional<Long> inTransfer(AccountId id, String transferId) {
    return sql.sql(
            "select max(case when from_account = :id then from_version when to_account = :id then to_version end)"
                + " from transfer_leg where transfer_id = :transferId")
        .param("id", id.value())
        .param("transferId", transferId)
        .query(Long.class)
        .optional();
  }

  /** The versions from one time up to, but not including, another. */
  public Range between(AccountId id, @Nullable Instant from, @Nullable Instant to) {
    long newest = findNewest(id).orElse(0L);
    return new Range(
        from == null ? 1 : lastBefore(id, from, newest) + 1,
        to == null ? newest : lastBefore(id, to, newest),
        newest);
  }

  /**
   * The last version before a time that is past, or 0. Empty while that may still change.
   *
   * <p>A writer stamps its line at 23:59:59.998, a reader asks at 00:00:00.001 for midnight, and
   * the writer then commits: history would contradict the answer. Lines are stamped under the
   * account's lock, so nothing older can come once there is a later line or the lock was free.
   */
  @Transactional
  OptionalLong finalBefore(AccountId id, Instant time) {
    // It may lock a row, but has nothing to write to disk.
    TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
    long newest = newest(id);
    long found = lastBefore(id, time, newest);
    return found < newest || isAtRest(id, time, newest)
        ? OptionalLong.of(found)
        : OptionalLong.empty();
  }

  /** Names the open transactions that may yet add a change from before a time that is past. */
  Set<String> writersBefore(Instant time) {
    return time.isAfter(now().minus(RECENT)) ? dialect.writersBefore(sql, time) : Set.of();
  }

  /** The last version up to {@code newest} that is older than the time, or 0. */
  private long lastBefore(AccountId id, Instant time, long newest) {
    long low = 0;
    long high = newest;
    while (low < high) {
      long step = (high - low + PROBES - 1) / PROBES;
      long floor = low;
      Long[] versions =
          LongStream.iterate(high, v -> v > floor, v -> v - step).boxed().toArray(Long[]::new);
      for (Probe probe : probe(id, versions)) {
        if (probe.time != null && probe.time.toInstant().isBefore(time)) {
          low = Math.max(low, probe.version);
        } else {
          high = Math.min(high, probe.version - 1);
        }
      }
    }
    return low;
  }

  private boolean isAtRest(AccountId id, Instant time, long newest) {
    boolean recent =
        sql.sql("select current_timestamp from account where id = ?")
            .param(id.value())
            .query(OffsetDateTime.class)
            .optional()
            .filter(now -> time.isAfter(now.toInstant().minus(RECENT)))
            .isPresent();
    return !recent
        || (sql.sql(dialect.tryLockAccount())
                .param(id.value())
                .query(String.class)
                .optional()
                .isPresent()
            && newest(id) == newest);
  }

  /** A version that is missing counts as the next one that is there. */
  private List<Probe> probe(AccountId id, Long[] versions) {
    return sql.sql(
            """
            select v.n, (select h.changed_at from account_history h where h.account_id = ?
                         and h.version >= v.n order by h.account_id, h.version limit 1)
            from unnest(cast(? as bigint array)) v(n)""")
        .params(id.value(), versions)
        .query((row, n) -> new Probe(row.getLong(1), row.getObject(2, OffsetDateTime.class)))
        .list();
  }
}
