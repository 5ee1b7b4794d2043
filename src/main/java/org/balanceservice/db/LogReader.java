package org.balanceservice.db;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.cache.freshness.Snapshot;
import org.springframework.jdbc.core.RowMapper;

/** Reads lines of history for background work, each query from ranges of one index. */
public final class LogReader<T> {
  public static final int PAGE_SIZE = 2000;

  /**
   * A line of history. Its id is text, since a row written with the triggers off may break rules.
   */
  public record Line<T>(long position, String accountId, long version, T content) {}

  /** An account's versions from the first to the last. */
  public record Versions(String accountId, long first, long last) {}

  private final Database database;
  private final String select;
  private final RowMapper<T> content;

  /**
   * @param columns those of {@code account_history h} that the mapper reads
   */
  public LogReader(Database database, String columns, RowMapper<T> content) {
    this.database = database;
    this.content = content;
    select = "select h.log_position, h.account_id, h.version, " + columns + " from ";
  }

  /** Reads only when each line was written. */
  public static LogReader<Instant> ofTimes(Database database) {
    return new LogReader<>(
        database,
        "h.changed_at",
        (row, n) -> row.getObject("changed_at", OffsetDateTime.class).toInstant());
  }

  /**
   * The next lines of the place's range, by position, which is not the order of an account's
   * versions. It takes several queries, because H2 can't seek by comparing rows.
   */
  public List<Line<T>> after(long timeline, LogPlace place, int limit) {
    String inOrder = " order by h.log_position, h.account_id, h.version limit ?";
    List<Line<T>> lines = new ArrayList<>();
    if (place.version() == LogPlace.ALL_VERSIONS) {
      String rest = "h.log_position = ? and h.account_id > ?" + inOrder;
      lines.addAll(where(timeline, rest, place.position(), place.account(), limit));
    } else if (place.position() >= 0) {
      lines.addAll(
          where(
              timeline,
              "h.log_position = ? and h.account_id >= ? and (h.account_id > ? or h.version > ?)"
                  + inOrder,
              place.position(),
              place.account(),
              place.account(),
              place.version(),
              limit));
    }
    for (Snapshot.Span span : place.target().since(place.done())) {
      long first = Math.max(span.first(), place.position() + 1);
      if (first < span.end() && lines.size() < limit) {
        String range = "h.log_position >= ? and h.log_position < ?" + inOrder;
        lines.addAll(where(timeline, range, first, span.end(), limit - lines.size()));
      }
    }
    return lines;
  }

  /** A page of an account's lines above a version, in order. */
  public List<Line<T>> above(long timeline, String accountId, long version) {
    String rest = "h.account_id = ? and h.version > ? order by h.account_id, h.version limit ?";
    return where(timeline, rest, accountId, version, PAGE_SIZE);
  }

  /** Those of these lines that exist, in any order. */
  public List<Line<T>> among(long timeline, List<Versions> wanted) {
    List<Line<T>> lines = new ArrayList<>();
    if (wanted.isEmpty()) {
      return lines;
    }
    RoundTrip trip = database.trip(Pool.CHORES, timeline);
    database.dialect().planByIndex(trip);
    // The outer join keeps the arrays first, so that each entry is a range of the primary key.
    trip.query(
            select
                + """
                unnest(cast(? as varchar array), cast(? as bigint array), cast(? as bigint array))
                  wanted(id, lo, hi)
                left join account_history h
                  on h.account_id = wanted.id and h.version >= wanted.lo and h.version <= wanted.hi""",
            row -> {
              if (row.getString(2) != null) {
                lines.add(line(row, lines.size()));
              }
            },
            wanted.stream().map(Versions::accountId).toArray(String[]::new),
            wanted.stream().map(Versions::first).toArray(Long[]::new),
            wanted.stream().map(Versions::last).toArray(Long[]::new))
        .run();
    return lines;
  }

  private List<Line<T>> where(long timeline, String rest, Object... parameters) {
    return database
        .trip(Pool.CHORES, timeline)
        .list(select + "account_history h where " + rest, this::line, parameters);
  }

  private Line<T> line(ResultSet row, int number) throws SQLException {
    return new Line<>(
        row.getLong(1), row.getString(2), row.getLong(3), content.mapRow(row, number));
  }
}
