package org.balanceservice.db;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.account.Refusal;
import org.balanceservice.freshness.FleetLog.Line;
import org.balanceservice.freshness.Snapshot;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;

/** Reads the log for the heartbeat, which no line may fail. */
final class LogLines {
  private static final QuietLog log = new QuietLog(LoggerFactory.getLogger(LogLines.class));

  private final Database database;
  private final String query;

  LogLines(Database database) {
    this.database = database;
    this.query =
        "select h.account_id, h.kind, h.log_position, "
            + AccountRows.state("h")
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
    Supplier<Optional<List<Line>>> lines = ask(trip, spans, limit);
    trip.run();
    return lines.get();
  }

  /** As {@link #within}, once the trip has run. */
  Supplier<Optional<List<Line>>> ask(RoundTrip trip, List<Snapshot.Span> spans, int limit) {
    List<Optional<Line>> lines = new ArrayList<>();
    trip.query(
        query,
        row -> lines.add(read(row)),
        spans.stream().map(Snapshot.Span::first).toArray(Long[]::new),
        spans.stream().map(Snapshot.Span::end).toArray(Long[]::new),
        limit + 1,
        limit + 1);
    return () ->
        lines.size() > limit
            ? Optional.empty()
            : Optional.of(lines.stream().flatMap(Optional::stream).toList());
  }

  private Optional<Line> read(ResultSet row) throws SQLException {
    String text = row.getString("account_id");
    if (!AccountId.isValid(text)) {
      database.skippedRows().increment();
      log.warn("Skipped a line of history, because " + Refusal.quote(text) + " is no account id");
      return Optional.empty();
    }
    AccountId id = new AccountId(text);
    Account state;
    try {
      state = AccountRows.ofHistory(id, row);
    } catch (Refusal unreadable) {
      state = null;
    }
    return Optional.of(
        new Line(row.getLong("log_position"), new Change(id, row.getLong("version")), state));
  }
}
