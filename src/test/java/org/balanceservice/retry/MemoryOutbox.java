package org.balanceservice.retry;

import static org.balanceservice.cache.redis.Samples.HISTORY;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.store.Outbox;

/** A change log in memory, whose rows are overdue only when the test says so. */
final class MemoryOutbox implements Outbox {
  final Set<Row> delivered = ConcurrentHashMap.newKeySet();
  volatile OptionalLong history = OptionalLong.of(HISTORY);

  private final ConcurrentNavigableMap<Long, Row> overdue = new ConcurrentSkipListMap<>();
  private final AtomicLong rowIds = new AtomicLong();

  /** Rows that the sweeper will never see. */
  List<Row> recent(List<AccountId> ids) {
    return ids.stream().map(id -> new Row(rowIds.incrementAndGet(), new Change(id, 3))).toList();
  }

  /** Rows that a dead writer left. */
  List<Row> abandoned(List<AccountId> ids) {
    List<Row> rows = recent(ids);
    rows.forEach(row -> overdue.put(row.id(), row));
    return rows;
  }

  @Override
  public List<Row> overdue(Duration age, long afterId, int limit) {
    return overdue.tailMap(afterId, false).values().stream().limit(limit).toList();
  }

  @Override
  public Backlog backlog(Duration age) {
    return new Backlog(overdue.size(), overdue.isEmpty() ? Duration.ZERO : age);
  }

  @Override
  public void delivered(List<Row> rows) {
    delivered.addAll(rows);
    rows.forEach(row -> overdue.remove(row.id()));
  }

  @Override
  public OptionalLong history() {
    return history;
  }
}
