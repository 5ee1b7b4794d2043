package org.balanceservice.cache;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.Snapshot;

/** The log of a database in which nothing changes, with one member. */
final class StillLog implements FleetLog {
  static final long TIMELINE = 7;

  @Override
  public Timeline open(Duration ownLease) {
    return new Timeline(TIMELINE, Duration.ZERO);
  }

  @Override
  public void join(long timeline, long member, String name, Duration lease) {}

  @Override
  public OptionalLong renew(long timeline, long member, Report report) {
    return OptionalLong.of(1);
  }

  @Override
  public long nextTicket(long timeline) {
    return 1;
  }

  @Override
  public View view(long timeline) {
    return new View(Snapshot.EMPTY, 0, List.of());
  }

  @Override
  public Optional<List<Line>> lines(long timeline, List<Snapshot.Span> spans, int limit) {
    return Optional.of(List.of());
  }

  @Override
  public void remove(long timeline, Member seen) {}

  @Override
  public void leave(long member) {}

  @Override
  public void flush(long timeline) {}
}
