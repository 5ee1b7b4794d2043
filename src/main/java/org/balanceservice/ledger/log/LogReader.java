package org.balanceservice.ledger.log;

import com.google.common.collect.ImmutableSortedSet;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.cache.freshness.Snapshot;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Walks the lines of history by position, each query over ranges of one index. */
@Component
@Transactional(readOnly = true)
public class LogReader {
  public static final int PAGE_SIZE = 2000;

  /** Which line. Its id is text, since a row written with the triggers off may break rules. */
  public record LineKey(long position, String accountId, long version, Instant time) {}

  private final JdbcClient sql;

  LogReader(JdbcClient sql) {
    this.sql = sql;
  }

  /**
   * The next lines of the place's range, by position, which is not the order of an account's
   * versions. It takes several queries, because H2 can't seek by comparing rows.
   */
  public List<LineKey> after(LogPlace place, int limit) {
    List<LineKey> lines = new ArrayList<>();
    if (place.version() == LogPlace.ALL_VERSIONS) {
      lines.addAll(
          where("log_position = ? and account_id > ?", place.position(), place.account(), limit));
    } else if (place.position() >= 0) {
      lines.addAll(
          where(
              "log_position = ? and account_id >= ? and (account_id > ? or version > ?)",
              place.position(),
              place.account(),
              place.account(),
              place.version(),
              limit));
    }
    for (Snapshot.Span span : place.target().since(place.done())) {
      long first = Math.max(span.first(), place.position() + 1);
      if (first < span.end() && lines.size() < limit) {
        lines.addAll(
            where(
                "log_position >= ? and log_position < ?", first, span.end(), limit - lines.size()));
      }
    }
    return lines;
  }

  /** A snapshot that sees every line so far. */
  Snapshot end() {
    long next =
        sql.sql("select coalesce(max(log_position), 0) + 1 from account_history")
            .query(Long.class)
            .single();
    return new Snapshot(next, ImmutableSortedSet.of());
  }

  private List<LineKey> where(String condition, Object... parametersAndLimit) {
    return sql.sql(
            "select log_position, account_id, version, changed_at from account_history where "
                + condition
                + " order by log_position, account_id, version limit ?")
        .params(parametersAndLimit)
        .query(
            (row, n) ->
                new LineKey(
                    row.getLong(1),
                    row.getString(2),
                    row.getLong(3),
                    row.getObject(4, OffsetDateTime.class).toInstant()))
        .list();
  }
}
