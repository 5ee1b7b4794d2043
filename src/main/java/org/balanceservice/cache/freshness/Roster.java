package org.balanceservice.cache.freshness;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.balanceservice.cache.freshness.FleetLog.Member;

/** Watches the other members: whose lease has surely run out, and who can't be heard. */
final class Roster {
  /** A member renews, and sends a notice, four times a lease. */
  private static final double SILENCE_IN_LEASES = 0.4;

  private record Renewal(long member, long ticket) {}

  private final Map<Long, Long> heardAt = new ConcurrentHashMap<>();
  private Map<Renewal, Long> firstSeen = Map.of();

  /** Any thread may call it. */
  void heard(long member, long now) {
    heardAt.put(member, now);
  }

  /**
   * The members whose rows have stood still for a whole lease.
   *
   * @param now a time after the rows were read, since a member may have renewed just before
   */
  List<Member> lapsed(List<Member> others, long now) {
    Map<Renewal, Long> seen = new HashMap<>();
    List<Member> lapsed = new ArrayList<>();
    for (Member member : others) {
      Renewal renewal = new Renewal(member.id(), member.ticket());
      long since = firstSeen.getOrDefault(renewal, now);
      seen.put(renewal, since);
      if (now - since >= member.lease().toNanos()) {
        lapsed.add(member);
      }
    }
    firstSeen = seen;
    heardAt.keySet().retainAll(others.stream().map(Member::id).toList());
    return lapsed;
  }

  /** Judged by what arrives, since a connection that looks healthy may deliver nothing. */
  boolean missesAny(List<Member> others, long now) {
    for (Member member : others) {
      Long at = heardAt.get(member.id());
      if (at == null || now - at > (long) (member.lease().toNanos() * SILENCE_IN_LEASES)) {
        return true;
      }
    }
    return false;
  }
}
