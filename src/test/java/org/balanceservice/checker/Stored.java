package org.balanceservice.checker;

import static java.util.Comparator.comparing;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.balanceservice.checker.Cause.Kind;
import org.springframework.jdbc.core.JdbcTemplate;

/** The history that one database server holds of a run's accounts. */
public final class Stored {
  private static final String LINES =
      """
      select account_id, version, kind, balance, held, idempotency_key, transfer_id, hold_id,
             changed_at, log_position
      from account_history where account_id = any (?)
      """;

  private final List<Line> lines;

  Stored(List<Line> lines) {
    this.lines = lines;
  }

  /** Reads it from a database that takes no more requests of the run. */
  public static Stored in(JdbcTemplate sql, History history) {
    return in(sql, history, List.of());
  }

  /** With these accounts too, which the run's clients know nothing of. */
  public static Stored in(JdbcTemplate sql, History history, List<String> others) {
    Object accounts =
        Stream.concat(history.accounts().stream(), others.stream()).toArray(String[]::new);
    return new Stored(sql.query(LINES, (row, number) -> line(row), accounts));
  }

  /** Only the accounts of the run's clients. */
  public Stored of(History history) {
    return new Stored(
        lines.stream().filter(line -> history.accounts().contains(line.account())).toList());
  }

  private static Line line(ResultSet row) throws SQLException {
    String kind = row.getString("kind");
    Cause cause =
        switch (kind) {
          case "transfer" -> new Cause(Kind.TRANSFER, row.getString("transfer_id"));
          case "hold" -> new Cause(Kind.HOLD, row.getString("hold_id"));
          case "capture" -> new Cause(Kind.CAPTURE, row.getString("hold_id"));
          case "void" -> new Cause(Kind.VOID, row.getString("hold_id"));
          case "expire" -> new Cause(Kind.EXPIRY, row.getString("hold_id"));
          case "sql" -> new Cause(Kind.SQL, row.getString("log_position"));
          default -> new Cause(Kind.KEYED_WRITE, row.getString("idempotency_key"));
        };
    return new Line(
        row.getString("account_id").intern(),
        row.getLong("version"),
        !kind.equals("delete"),
        Bodies.cents(row.getString("balance")),
        Bodies.cents(row.getString("held")),
        cause,
        row.getTimestamp("changed_at").toInstant());
  }

  /** What the answers to PUTs claim is stored, and after them the reads of unanswered PUTs. */
  static Stored claimedIn(History history) {
    var unclaimed = new HashMap<Effect, Cause>();
    history.requests().forEach((cause, request) -> unclaimed.put(request.effects.get(0), cause));
    var lines = new LinkedHashMap<Map.Entry<String, Long>, Line>();
    history.sightings().stream()
        .sorted(comparing((Sighting s) -> !s.isReceipt()).thenComparing(s -> s.firstEnded))
        .flatMap(sighting -> sighting.seen().stream())
        .filter(Seen::hasVersion)
        .forEach(
            seen -> {
              Cause cause = unclaimed.remove(new Effect.Sets(seen.account(), seen.cents()));
              if (cause != null) {
                lines.putIfAbsent(
                    Map.entry(seen.account(), seen.version()),
                    new Line(
                        seen.account(),
                        seen.version(),
                        true,
                        seen.cents(),
                        0,
                        cause,
                        Instant.EPOCH));
              }
            });
    return new Stored(List.copyOf(lines.values()));
  }

  List<Line> lines() {
    return lines;
  }
}
