package org.balanceservice.simulation;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.balanceservice.account.Change;
import org.balanceservice.freshness.Ledger;

/** The change log, the sequence and the fleet's rows. Each call takes effect in one instant. */
final class MemoryLedger implements Ledger {
  private record Row(Entry entry, long ticket, long stampedAt) {}

  private final LongSupplier clock;
  private final List<Row> log = new ArrayList<>();
  private final Map<Long, Member> members = new LinkedHashMap<>();
  private final Map<String, Duration> longestLeases = new HashMap<>();
  private Fleet fleet = new Fleet(0, Duration.ofSeconds(1), 0);
  private long lastTicket;
  private long lastRow;

  MemoryLedger(LongSupplier clock) {
    this.clock = clock;
  }

  /** Logs a change, or a reset for null, and returns the row's id. */
  long append(Change change) {
    log.add(new Row(new Entry(++lastRow, change), UNSTAMPED, 0));
    return lastRow;
  }

  Duration longestLeaseOf(String name) {
    return longestLeases.getOrDefault(name, Duration.ZERO);
  }

  void copyFrom(MemoryLedger other) {
    log.clear();
    log.addAll(other.log);
    members.clear();
    members.putAll(other.members);
    fleet = other.fleet;
    lastTicket = other.lastTicket;
    lastRow = other.lastRow;
  }

  @Override
  public long nextTicket() {
    return ++lastTicket;
  }

  @Override
  public Fleet fleet() {
    return fleet;
  }

  @Override
  public void rename(long history, Duration lease) {
    fleet = new Fleet(history, lease, fleet.pruned());
  }

  @Override
  public List<Member> members() {
    return List.copyOf(members.values());
  }

  @Override
  public void join(Member member) {
    members.put(member.id(), member);
    longestLeases.merge(member.name(), member.lease(), Comparators::max);
  }

  @Override
  public boolean renew(long member, long last, long next) {
    Member row = members.get(member);
    if (row == null || row.ticket() < last || row.ticket() >= next) {
      return false;
    }
    join(new Member(member, row.name(), row.lease(), next));
    return true;
  }

  @Override
  public void remove(Member seen) {
    members.remove(seen.id(), seen);
  }

  @Override
  public void leave(long member) {
    members.remove(member);
  }

  @Override
  public List<Entry> entriesAfter(long ticket, int limit) {
    return log.stream().filter(row -> row.ticket > ticket).limit(limit).map(Row::entry).toList();
  }

  @Override
  public long startingPoint(int rows) {
    List<Row> stamped = stamped();
    long point = stamped.size() > rows ? stamped.get(stamped.size() - 1 - rows).ticket : 0;
    for (Row row : stamped) {
      point = row.entry.change() == null ? Math.max(point, row.ticket) : point;
    }
    return Math.max(point, fleet.pruned());
  }

  @Override
  public List<Long> unstamped(int limit) {
    return entriesAfter(UNSTAMPED - 1, limit).stream().map(Entry::id).toList();
  }

  @Override
  public void stamp(List<Long> ids, long ticket) {
    log.replaceAll(
        row ->
            row.ticket == UNSTAMPED && ids.contains(row.entry.id())
                ? new Row(row.entry, ticket, clock.getAsLong())
                : row);
  }

  @Override
  public long prunable(Duration age, int rows) {
    return stamped().stream()
        .limit(rows)
        .filter(row -> clock.getAsLong() - row.stampedAt >= age.toNanos())
        .mapToLong(Row::ticket)
        .max()
        .orElse(0);
  }

  @Override
  public void markPruned(long ticket) {
    fleet = new Fleet(fleet.history(), fleet.lease(), Math.max(fleet.pruned(), ticket));
  }

  @Override
  public void deleteThrough(long ticket) {
    log.removeIf(row -> row.ticket <= ticket);
  }

  private List<Row> stamped() {
    return log.stream()
        .filter(row -> row.ticket != UNSTAMPED)
        .sorted((a, b) -> Long.compare(a.ticket, b.ticket))
        .toList();
  }
}
