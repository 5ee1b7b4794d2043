package org.balanceservice.store;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.balanceservice.account.Change;

/** The change log, seen as a list of Redis deletes that are owed. */
public interface Outbox {
  /** One change-log row. */
  record Row(long id, Change change) {}

  /** The rows that are owed, and the age of the oldest. */
  record Backlog(long rows, Duration oldest) {}

  /** Undelivered rows logged more than {@code age} ago, by id, after {@code afterId}. Blocks. */
  List<Row> overdue(Duration age, long afterId, int limit);

  /** Counts the undelivered rows logged more than {@code age} ago. Blocks. */
  Backlog backlog(Duration age);

  /**
   * Notes that rows were delivered. Never blocks. A note that gets lost costs a repeated delete.
   */
  void delivered(List<Row> rows);

  /** The name of the current history, which is part of every Redis key, once it is known. */
  OptionalLong history();
}
