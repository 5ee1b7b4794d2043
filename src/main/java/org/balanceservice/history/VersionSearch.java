package org.balanceservice.history;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.LongStream;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Problem;
import org.balanceservice.db.Database;
import org.balanceservice.db.LoadLimit;
import org.balanceservice.db.Pool;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/**
 * Finds an account's versions by time. Its history never goes back in time, so a search of the
 * primary key does that in four queries for a million lines, and writes pay for no further index.
 */
@Component
final class VersionSearch {
  private static final int PROBES = 32;

  /** A transaction that has been open for longer than this is not waited for. */
  private static final Duration RECENT = Duration.ofHours(1);

  private static final Duration PATIENCE = Duration.ofSeconds(1);
  private static final Duration PAUSE = Duration.ofMillis(20);

  private record Probe(long version, Instant time) {}

  private final Database database;
  private final LoadLimit limit;

  VersionSearch(Database database, LoadLimit limit) {
    this.database = database;
    this.limit = limit;
  }

  /** Refuses an id that never existed. */
  long newest(AccountId id) {
    return list(
            "select version from account_history where account_id = ?"
                + " order by account_id desc, version desc limit 1",
            (row, n) -> row.getLong(1),
            id.value())
        .stream()
        .findFirst()
        .orElseThrow(id::notFound);
  }

  /** The last version up to {@code newest} that is older than the time, or 0. */
  long lastBefore(AccountId id, Instant time, long newest) {
    long low = 0;
    long high = newest;
    while (low < high) {
      long step = (high - low + PROBES - 1) / PROBES;
      long floor = low;
      Long[] versions =
          LongStream.iterate(high, v -> v > floor, v -> v - step).boxed().toArray(Long[]::new);
      for (Probe probe : probe(id, versions)) {
        if (probe.time.isBefore(time)) {
          low = Math.max(low, probe.version);
        } else {
          high = Math.min(high, probe.version - 1);
        }
      }
    }
    return low;
  }

  /**
   * As {@link #lastBefore}, for a time that is past by the {@link DatabaseClock}. The answer is
   * final.
   *
   * <p>A writer stamps its line at 23:59:59.998, a reader asks at 00:00:00.001 for midnight, and
   * the writer then commits: history would contradict the answer. Lines are stamped under the
   * account's lock, so nothing older can come once there is a later line or the lock was free.
   */
  long finalBefore(AccountId id, Instant time) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      long newest = newest(id);
      long found = lastBefore(id, time, newest);
      if (found < newest || isAtRest(id, time, newest)) {
        return found;
      } else if (System.nanoTime() - deadline > 0) {
        throw Problem.ACCOUNT_BUSY.because(
            "Another transaction holds account %s, and may yet add a change from before that time."
                .formatted(id));
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  private boolean isAtRest(AccountId id, Instant time, long newest) {
    boolean recent =
        list(
                "select current_timestamp from account where id = ?",
                (row, n) -> row.getObject(1, OffsetDateTime.class).toInstant(),
                id.value())
            .stream()
            .anyMatch(now -> time.isAfter(now.minus(RECENT)));
    if (!recent) {
      return true;
    }
    String lock =
        "select version from account where id = ?" + database.dialect().rowLock() + " skip locked";
    return !list(lock, (row, n) -> row.getLong(1), id.value()).isEmpty() && newest(id) == newest;
  }

  /** A version that is missing counts as the next one that is there. */
  private List<Probe> probe(AccountId id, Long[] versions) {
    return list(
        """
        select v.n, (select h.changed_at from account_history h where h.account_id = ?
                     and h.version >= v.n order by h.account_id, h.version limit 1)
        from unnest(cast(? as bigint array)) v(n)""",
        (row, n) -> {
          OffsetDateTime time = row.getObject(2, OffsetDateTime.class);
          return new Probe(row.getLong(1), time == null ? Instant.MAX : time.toInstant());
        },
        id.value(),
        versions);
  }

  private <T> List<T> list(String sql, RowMapper<T> mapper, Object... parameters) {
    return limit.read(() -> database.trip(Pool.LOADS).list(sql, mapper, parameters));
  }
}
