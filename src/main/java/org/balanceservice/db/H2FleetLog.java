package org.balanceservice.db;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.FleetLog.Line;
import org.balanceservice.cache.freshness.FleetLog.Member;
import org.balanceservice.cache.freshness.FleetLog.Report;
import org.balanceservice.cache.freshness.FleetLog.Timeline;
import org.balanceservice.cache.freshness.FleetLog.View;
import org.balanceservice.cache.freshness.Snapshot;

/** The fleet of one that H2 serves. */
final class H2FleetLog implements FleetLog {
  private final H2Dialect dialect;
  private final LogLines lines;
  private final long timeline;

  private long ticket;
  private long flushedAt;
  private List<Member> members = List.of();

  H2FleetLog(H2Dialect dialect, LogLines lines, long timeline) {
    this.dialect = dialect;
    this.lines = lines;
    this.timeline = timeline;
  }

  @Override
  public Timeline open(Duration ownLease) {
    return new Timeline(timeline, Duration.ZERO);
  }

  @Override
  public synchronized void join(long timeline, long member, String name, Duration lease) {
    members = List.of(new Member(member, name, lease, 0, new Report(Snapshot.EMPTY, false, null)));
  }

  @Override
  public OptionalLong renew(long timeline, long member, Report report) {
    dialect.durability().checkIntact();
    return OptionalLong.of(nextTicket(timeline));
  }

  @Override
  public synchronized long nextTicket(long timeline) {
    return ++ticket;
  }

  @Override
  public synchronized View view(long timeline) {
    dialect.durability().checkIntact();
    return new View(dialect.snapshot(), flushedAt, members);
  }

  @Override
  public Optional<List<Line>> lines(long timeline, List<Snapshot.Span> spans, int limit) {
    return lines.within(timeline, spans, limit);
  }

  @Override
  public void remove(long timeline, Member seen) {
    leave(seen.id());
  }

  @Override
  public synchronized void leave(long member) {
    members = members.stream().filter(row -> row.id() != member).toList();
  }

  @Override
  public synchronized void flush(long timeline) {
    flushedAt = dialect.nextPosition();
  }
}
