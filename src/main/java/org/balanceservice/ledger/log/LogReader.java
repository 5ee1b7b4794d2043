package org.balanceservice.ledger.log;

import com.google.common.collect.ImmutableSortedSet;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.db.Database;
import org.balanceservice.db.Dialect;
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

  private static final String COLUMNS = "log_position, account_id, version, changed_at";

  private final JdbcClient sql;
  private final Dialect dialect;

  LogReader(JdbcClient sql, Database database) {
    this.sql = sql;
    this.dialect = database.dialect();
  }

  /**
   * The next lines of the place's range, by position, which is not the order of an account's
   * versions. It takes several queries, because H2 can't seek by comparing rows.
   */
  public List<LineKey> after(LogPlace place, int limit) {
    List<LineKey> lines = new ArrayList<>();
    if (place.position() >= 0) {
      String rest =
          place.version() == LogPlace.ALL_VERSIONS
              ? "account_id > :account"
              : "account_id >= :account and (account_id > :account or version > :version)";
      var values =
          Map.of(
              "position", place.position(), "account", place.account(), "version", place.version());
      lines.addAll(where("log_position = :position and " + rest, values, "asc", limit));
    }
    for (Snapshot.Span span : place.target().since(place.done())) {
      long first = Math.max(span.first(), place.position() + 1);
      if (first < span.end() && lines.size() < limit) {
        var values = Map.of("first", first, "end", span.end());
        lines.addAll(
            where(
                "log_position >= :first and log_position < :end",
                values,
                "asc",
                limit - lines.size()));
      }
    }
    return lines;
  }

  /** The last lines of the log, from its end backwards. */
  public List<LineKey> newest(int limit) {
    return where("true", Map.of(), "desc", limit);
  }

  /** A snapshot that sees every line so far. */
  Snapshot end() {
    long last = newest(1).stream().mapToLong(LineKey::position).findFirst().orElse(0);
    return new Snapshot(last + 1, ImmutableSortedSet.of());
  }

  private List<LineKey> where(
      String condition, Map<String, ?> values, String direction, int limit) {
    return sql.sql(dialect.linesByPosition(COLUMNS, condition, direction))
        .params(values)
        .param("limit", limit)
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
