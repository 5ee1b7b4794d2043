package org.balanceservice.db;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.FleetLog.Checkpoint;
import org.balanceservice.cache.freshness.FleetLog.Line;
import org.balanceservice.cache.freshness.FleetLog.Member;
import org.balanceservice.cache.freshness.FleetLog.Report;
import org.balanceservice.cache.freshness.FleetLog.Timeline;
import org.balanceservice.cache.freshness.FleetLog.View;
import org.balanceservice.cache.freshness.Snapshot;

/**
 * The protocol's state in PostgreSQL. None of it waits for the disk or a standby: whatever could
 * lose it also begins a new timeline.
 */
final class PostgresFleetLog implements FleetLog {
  private static final String ON_TIMELINE = "exists (select from current_timeline where name = ?)";

  /** One row for each member, or one with no member. */
  private static final String VIEW =
      """
      select (select base from current_timeline), pg_current_snapshot()::text as snapshot,
        f.flushed_at, m.id, m.name, m.lease_millis, r.ticket, r.applied, r.misses_notices,
        r.checkpoint_snapshot, r.checkpoint_horizon
      from fleet f left join (member m cross join lateral (
        select * from member_report where member_id = m.id order by ticket desc limit 1) r) on true
      where f.id = 1""";

  private final Database database;
  private final LogPrefetch lines;
  private final SecureRandom random = new SecureRandom();

  PostgresFleetLog(Database database) {
    this.database = database;
    this.lines = new LogPrefetch(new LogLines(database));
  }

  @Override
  public Timeline open(Duration ownLease) {
    Timeline timeline =
        database
            .trip(Pool.HEARTBEAT)
            .list(
                "select name, quiet_millis from open_timeline(?)",
                (row, n) -> {
                  // The server's record of the longest lease may have been lost with its last
                  // commits.
                  long quiet =
                      row.getLong(2) == 0 ? 0 : Math.max(row.getLong(2), ownLease.toMillis());
                  return new Timeline(row.getLong(1), Duration.ofMillis(quiet));
                },
                random.nextLong(1, Long.MAX_VALUE))
            .get(0);
    database.opened(timeline.name());
    return timeline;
  }

  /** A trip commits before its timeline is judged, so each change tests that itself. */
  @Override
  public void join(long timeline, long member, String name, Duration lease) {
    database
        .trip(Pool.HEARTBEAT, timeline)
        .update("select from fleet for update")
        .update(
            "insert into member select ?, ?, ? where " + ON_TIMELINE,
            member,
            name,
            lease.toMillis(),
            timeline)
        .update(
            "insert into member_report select id, 0, ?, false from member where id = ?",
            Snapshot.EMPTY.toString(),
            member)
        .update(
            "update fleet set timeline = ?, lease_millis = (select max(lease_millis) from member) where "
                + ON_TIMELINE,
            timeline,
            timeline)
        .run();
  }

  @Override
  public OptionalLong renew(long timeline, long member, Report report) {
    Checkpoint checkpoint = report.checkpoint();
    return database
        .trip(Pool.HEARTBEAT, timeline)
        .list(
            """
            update member_report set ticket = nextval('ticket'), applied = ?, misses_notices = ?,
              checkpoint_snapshot = ?, checkpoint_horizon = ?
            where member_id = ? and ticket = (select max(ticket) from member_report where member_id = ?)
            returning ticket""",
            (row, n) -> row.getLong(1),
            report.applied().toString(),
            report.missesNotices(),
            checkpoint == null ? "" : checkpoint.snapshot().toString(),
            checkpoint == null ? 0L : checkpoint.horizon(),
            member,
            member)
        .stream()
        .mapToLong(ticket -> ticket)
        .findFirst();
  }

  @Override
  public long nextTicket(long timeline) {
    return database
        .trip(Pool.HEARTBEAT, timeline)
        .list("select nextval('ticket')", (row, n) -> row.getLong(1))
        .get(0);
  }

  @Override
  public View view(long timeline) {
    RoundTrip trip = database.trip(Pool.HEARTBEAT, timeline);
    return lines.runWith(trip, timeline, view(trip));
  }

  private static Supplier<View> view(RoundTrip trip) {
    List<Member> members = new ArrayList<>();
    List<View> views = new ArrayList<>(1);
    trip.query(
        VIEW,
        row -> {
          if (views.isEmpty()) {
            Snapshot snapshot = snapshot(row.getLong("base"), row.getString("snapshot"));
            views.add(new View(snapshot, row.getLong("flushed_at"), members));
          }
          if (row.getLong("id") != 0) {
            members.add(member(row));
          }
        });
    return () -> views.get(0);
  }

  @Override
  public Optional<List<Line>> lines(long timeline, List<Snapshot.Span> spans, int limit) {
    return lines.within(timeline, spans, limit);
  }

  @Override
  public void remove(long timeline, Member seen) {
    database
        .trip(Pool.HEARTBEAT, timeline)
        .update(
            """
            with gone as (
              delete from member_report where (member_id, ticket) in (
                select member_id, ticket from member_report where member_id = ? and ticket = ?
                for update skip locked)
              returning member_id)
            delete from member where id in (select member_id from gone)""",
            seen.id(),
            seen.ticket())
        .run();
  }

  @Override
  public void leave(long member) {
    database
        .trip(Pool.BACKGROUND)
        .update("delete from member_report where member_id = ?", member)
        .update("delete from member where id = ?", member)
        .run();
  }

  @Override
  public void flush(long timeline) {
    database
        .trip(Pool.BACKGROUND, timeline)
        .update("update fleet set flushed_at = log_position()")
        .run();
  }

  /** Reads a {@code pg_snapshot}, which is {@code xmin:xmax:running,running}. */
  private static Snapshot snapshot(long base, String text) {
    List<String> parts = Splitter.on(':').splitToList(text);
    ImmutableSortedSet.Builder<Long> running = ImmutableSortedSet.naturalOrder();
    for (String id : Splitter.on(',').omitEmptyStrings().split(parts.get(2))) {
      running.add(base + Long.parseLong(id));
    }
    return new Snapshot(base + Long.parseLong(parts.get(1)), running.build());
  }

  private static Member member(ResultSet row) throws SQLException {
    long horizon = row.getLong("checkpoint_horizon");
    Checkpoint checkpoint =
        horizon == 0
            ? null
            : new Checkpoint(Snapshot.parse(row.getString("checkpoint_snapshot")), horizon);
    return new Member(
        row.getLong("id"),
        row.getString("name"),
        Duration.ofMillis(row.getLong("lease_millis")),
        row.getLong("ticket"),
        new Report(
            Snapshot.parse(row.getString("applied")),
            row.getBoolean("misses_notices"),
            checkpoint));
  }
}
