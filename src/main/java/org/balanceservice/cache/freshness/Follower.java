package org.balanceservice.cache.freshness;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.balanceservice.cache.freshness.FleetLog.Checkpoint;
import org.balanceservice.cache.freshness.FleetLog.Line;
import org.balanceservice.cache.freshness.FleetLog.View;
import org.jspecify.annotations.Nullable;

/** Follows one timeline's log into the floors. Only the heartbeat's thread changes it. */
final class Follower {
  private final FleetLog log;
  private final Epoch epoch;
  private final Freshness.Observer observer;
  private final int maxLines;

  private volatile Snapshot applied = Snapshot.EMPTY;
  private long ticket;

  /**
   * Where newcomers start. It gives way to {@link #newer} once a quarter of {@code maxLines} has
   * followed that one, so a newcomer can catch up in one beat.
   */
  private @Nullable Checkpoint offered;

  private @Nullable Checkpoint newer;
  private int linesSinceNewer;
  private boolean begun;

  /** With no checkpoint, nothing that was cached before the first beat is of use. */
  Follower(
      FleetLog log,
      Epoch epoch,
      Freshness.Observer observer,
      int maxLines,
      @Nullable Checkpoint start) {
    this.log = log;
    this.epoch = epoch;
    this.observer = observer;
    this.maxLines = maxLines;
    if (start != null) {
      applied = start.snapshot();
      offered = start;
      epoch.floors().raiseHorizon(start.horizon());
    }
  }

  /**
   * Applies all that the view sees. Returns the test for another member having applied what was new
   * in it, or null if nothing was.
   *
   * @param drawn a ticket drawn since the last call, and before the view was taken
   */
  @Nullable Predicate<Snapshot> follow(View view, OptionalLong drawn) {
    Snapshot snapshot = view.snapshot();
    Optional<List<Line>> lines =
        offered == null || !applied.sees(view.flushedAt())
            ? Optional.empty()
            : log.lines(epoch.timeline(), snapshot.since(applied), maxLines);
    Set<Long> positions = new HashSet<>();
    if (lines.isEmpty()) {
      reset(snapshot);
    } else {
      drawn.ifPresent(this::advanceTo);
      apply(lines.get(), positions);
    }
    applied = snapshot;
    // A checkpoint may be ahead of other members, so the first beat asks them for everything.
    boolean everything = lines.isEmpty() || !begun;
    begun = true;
    if (everything) {
      return other -> other.seesAllOf(snapshot);
    }
    return positions.isEmpty() ? null : other -> positions.stream().allMatch(other::sees);
  }

  Snapshot applied() {
    return applied;
  }

  long ticket() {
    return ticket;
  }

  @Nullable Checkpoint checkpoint() {
    return offered;
  }

  private void advanceTo(long drawn) {
    ticket = drawn;
    epoch.floors().seal(drawn);
    if (begun && (newer == null || linesSinceNewer > maxLines / 4)) {
      offered = newer == null ? offered : newer;
      newer = new Checkpoint(applied, drawn);
      linesSinceNewer = 0;
    }
  }

  private void apply(List<Line> lines, Set<Long> positions) {
    Map<String, Line> latest = new LinkedHashMap<>();
    for (Line line : lines) {
      positions.add(line.position());
      latest.merge(
          line.change().id(), line, (a, b) -> a.change().version() > b.change().version() ? a : b);
    }
    for (Line line : latest.values()) {
      observer.changed(line, epoch.timeline(), ticket);
      epoch.floors().raise(line.change());
    }
    linesSinceNewer += lines.size();
  }

  /**
   * The beat's own ticket won't do as the horizon: another instance may have drawn a later one, and
   * loaded a value under it, just before the commits that this beat skips.
   */
  private void reset(Snapshot snapshot) {
    ticket = log.nextTicket(epoch.timeline());
    epoch.floors().raiseHorizon(ticket);
    observer.reset();
    offered = new Checkpoint(snapshot, ticket);
    newer = null;
  }
}
