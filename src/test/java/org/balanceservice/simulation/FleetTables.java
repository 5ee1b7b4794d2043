package org.balanceservice.simulation;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.balanceservice.cache.freshness.FleetLog.Member;

/** The protocol's own state on one server. */
final class FleetTables {
  static final long NO_TIMELINE = 0;

  final Map<Long, Member> members = new LinkedHashMap<>();
  long timeline = NO_TIMELINE;
  long lastJoinedTimeline = NO_TIMELINE;
  Duration longestLease = Duration.ZERO;
  long lastTicket;

  /** The unlogged tables are empty, and the sequence may have gone back. */
  FleetTables afterFailover(World world) {
    FleetTables next = new FleetTables();
    next.lastJoinedTimeline = lastJoinedTimeline;
    next.longestLease = longestLease;
    next.lastTicket = (long) (lastTicket * world.dice.oneOf(0, 0.8, 1));
    if (world.sabotage == Sabotage.FAILOVERS_KEEP_THE_TIMELINE) {
      next.timeline = timeline;
    }
    return next;
  }
}
