package org.balanceservice.freshness;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.freshness.Ledger.Member;

/** Watches the member list, and removes the members whose leases have surely run out. */
public final class Roster {
  private final Ledger ledger;
  private final Time time;

  /** When each row, with its current ticket, was first seen. */
  private Map<Member, Long> firstSeen = Map.of();

  private volatile List<Member> members = List.of();

  public Roster(Ledger ledger, Time time) {
    this.ledger = ledger;
    this.time = time;
  }

  /** Takes one look. It may block on a row lock, so it is not for the heartbeat's thread. */
  public void look() {
    List<Member> rows = ledger.members();
    // Taken after the look: a member may have renewed just before the look returned.
    long now = time.nanos();
    members = rows;
    Map<Member, Long> seen = new HashMap<>();
    for (Member row : rows) {
      seen.put(row, firstSeen.getOrDefault(row, now));
    }
    firstSeen = seen;
    for (Member row : rows) {
      if (now - seen.getOrDefault(row, now) >= row.lease().toNanos()) {
        ledger.remove(row);
      }
    }
  }

  /** The members at the last look. Good for display and for hints, never for safety. */
  public List<Member> members() {
    return members;
  }

  static Duration longestLease(List<Member> members) {
    return members.stream().map(Member::lease).max(Comparator.naturalOrder()).orElse(Duration.ZERO);
  }
}
