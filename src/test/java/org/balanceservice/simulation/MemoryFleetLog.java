package org.balanceservice.simulation;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedSet;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.cache.freshness.WrongTimeline;

/** One instance's statements, as {@code PostgresFleetLog} has them. Each takes one instant. */
final class MemoryFleetLog implements FleetLog {
  private final World world;
  private final Connection connection;
  private final Duration ownLease;
  private boolean newcomer;
  private View beforeRenewal;

  MemoryFleetLog(World world, Connection connection, Duration ownLease) {
    this.world = world;
    this.connection = connection;
    this.ownLease = ownLease;
  }

  @Override
  public Timeline open(Duration lease) {
    newcomer = true;
    return connection.call(
        "open",
        database -> {
          database.writeElsewhere();
          FleetTables fleet = database.fleet;
          if (fleet.timeline == FleetTables.NO_TIMELINE) {
            fleet.timeline = world.dice.id();
          }
          boolean quiet =
              fleet.timeline != fleet.lastJoinedTimeline
                  && world.sabotage != Sabotage.NEW_TIMELINES_NEED_NO_QUIET;
          return new Timeline(fleet.timeline, quiet ? fleet.longestLease : Duration.ZERO);
        });
  }

  @Override
  public void join(long timeline, long member, String name, Duration lease) {
    Member row = new Member(member, name, lease, 0, new Report(Snapshot.EMPTY, false, null));
    write(
        "join",
        timeline,
        database -> {
          FleetTables fleet = database.fleet;
          fleet.members.put(member, row);
          fleet.lastJoinedTimeline = timeline;
          fleet.longestLease =
              fleet.members.values().stream()
                  .map(Member::lease)
                  .max(Comparator.naturalOrder())
                  .get();
          return row;
        });
  }

  @Override
  public OptionalLong renew(long timeline, long member, Report report) {
    if (world.sabotage == Sabotage.VIEWS_PRECEDE_THE_RENEWAL) {
      beforeRenewal = call("view", timeline, this::viewOf);
    }
    return write(
        "renew",
        timeline,
        database -> {
          Member row = database.fleet.members.get(member);
          if (row == null) {
            world.count("renewal of a removed member");
            return OptionalLong.empty();
          }
          Report stored =
              world.sabotage == Sabotage.ROWS_CONFIRM_BEFORE_APPLYING
                  ? new Report(database.snapshot(), report.missesNotices(), report.checkpoint())
                  : report;
          long ticket = ++database.fleet.lastTicket;
          database.fleet.members.put(
              member, new Member(member, row.name(), row.lease(), ticket, stored));
          return OptionalLong.of(ticket);
        });
  }

  @Override
  public long nextTicket(long timeline) {
    newcomer = false;
    return write("nextTicket", timeline, database -> ++database.fleet.lastTicket);
  }

  @Override
  public View view(long timeline) {
    View early = beforeRenewal;
    beforeRenewal = null;
    return early != null ? early : call("view", timeline, this::viewOf);
  }

  @Override
  public Optional<List<Line>> lines(long timeline, List<Snapshot.Span> spans, int limit) {
    List<Line> lines = call("lines", timeline, database -> database.lines(spans));
    if (lines.size() > limit) {
      world.count("too many lines");
      return Optional.empty();
    } else if (newcomer) {
      world.count("start from a checkpoint");
      newcomer = false;
    }
    return Optional.of(lines);
  }

  @Override
  public void remove(long timeline, Member seen) {
    write(
        "remove",
        timeline,
        database ->
            world.sabotage == Sabotage.REMOVALS_IGNORE_RENEWALS
                ? database.fleet.members.remove(seen.id()) != null
                : database
                    .fleet
                    .members
                    .values()
                    .removeIf(row -> row.id() == seen.id() && row.ticket() == seen.ticket()));
  }

  @Override
  public void leave(long member) {
    connection.call(
        "leave",
        database -> {
          database.writeElsewhere();
          return database.fleet.members.remove(member);
        });
  }

  @Override
  public void flush(long timeline) {
    write(
        "flush",
        timeline,
        database -> {
          database.flush(List.of());
          return database.rank();
        });
  }

  private View viewOf(Database database) {
    Snapshot snapshot = database.snapshot();
    return new View(
        world.sabotage == Sabotage.VIEWS_HIDE_RUNNING_TRANSACTIONS
            ? new Snapshot(snapshot.next(), ImmutableSortedSet.of())
            : snapshot,
        world.sabotage == Sabotage.VIEWS_HIDE_FLUSHES ? 0 : database.flushedAt(),
        world.sabotage == Sabotage.VIEWS_HIDE_MEMBERS
            ? List.of()
            : database.fleet.members.values().stream().map(this::asSeen).toList());
  }

  private Member asSeen(Member row) {
    Report report = row.report();
    if (world.sabotage == Sabotage.VIEWS_HIDE_LONGER_LEASES) {
      Duration lease = Comparators.min(ownLease, row.lease());
      return new Member(row.id(), row.name(), lease, row.ticket(), report);
    } else if (world.sabotage == Sabotage.CHECKPOINTS_HAVE_NO_HORIZON
        && report.checkpoint() != null) {
      Checkpoint open = new Checkpoint(report.checkpoint().snapshot(), 1);
      Report lie = new Report(report.applied(), report.missesNotices(), open);
      return new Member(row.id(), row.name(), row.lease(), row.ticket(), lie);
    }
    return row;
  }

  private <T> T write(String name, long timeline, Function<Database, T> statement) {
    return call(
        name,
        timeline,
        database -> {
          database.writeElsewhere();
          return statement.apply(database);
        });
  }

  private <T> T call(String name, long timeline, Function<Database, T> statement) {
    return connection.call(
        name,
        database -> {
          if (database.fleet.timeline != timeline) {
            throw new WrongTimeline();
          }
          return statement.apply(database);
        });
  }
}
