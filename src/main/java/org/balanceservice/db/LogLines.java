package org.balanceservice.db;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.freshness.FleetLog.Line;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.QuietLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads the log for the heartbeat, which no line may fail. */
final class LogLines {
  private static final QuietLog log = new QuietLog(LoggerFactory.getLogger(LogLines.class));

  /** It has no line if its id is no account's. */
  record Row(long position, String id, @Nullable Line line) {}

  private final Database database;
  private final String query;

  LogLines(Database database) {
    this.database = database;
    this.query =
        "select h.account_id, h.version, h.kind, h.log_position, "
            + StoredFunds.columns("h")
            + " from "
            + database.dialect().linesInSpans()
            + " limit ?";
  }

  /** Empty if there are more lines than the limit. */
  Optional<List<Line>> within(long timeline, List<Snapshot.Span> spans, int limit) {
    if (spans.isEmpty()) {
      return Optional.of(List.of());
    }
    RoundTrip trip = database.trip(Pool.HEARTBEAT, timeline);
    List<Row> rows = ask(trip, spans, limit);
    trip.run();
    return lines(rows, limit);
  }

  /** Holds the spans' rows once the trip has run, or else one more than the limit. */
  List<Row> ask(RoundTrip trip, List<Snapshot.Span> spans, int limit) {
    List<Row> rows = new ArrayList<>();
    trip.query(
        query,
        row -> rows.add(read(row)),
        spans.stream().map(Snapshot.Span::first).toArray(Long[]::new),
        spans.stream().map(Snapshot.Span::end).toArray(Long[]::new),
        limit + 1,
        limit + 1);
    return rows;
  }

  /** Empty if there are more rows than the limit. */
  Optional<List<Line>> lines(List<Row> rows, int limit) {
    if (rows.size() > limit) {
      return Optional.empty();
    }
    List<Line> lines = new ArrayList<>(rows.size());
    for (Row row : rows) {
      if (row.line != null) {
        lines.add(row.line);
      } else {
        database.skippedRows().increment();
        log.warn(
            "Skipped a line of history, because " + Refusal.quote(row.id) + " is no account id");
      }
    }
    return Optional.of(lines);
  }

  private static Row read(ResultSet row) throws SQLException {
    long position = row.getLong("log_position");
    String text = row.getString("account_id");
    if (!AccountId.isValid(text)) {
      return new Row(position, text, null);
    }
    long version = row.getLong("version");
    byte[] body;
    try {
      body =
          new StoredFunds(row)
              .toAccount(new AccountId(text), version, row.getString("kind"))
              .json();
    } catch (Refusal unreadable) {
      body = null;
    }
    return new Row(position, text, new Line(position, new Change(text, version), body));
  }
}
