package org.balanceservice.freshness;

import java.time.Duration;
import java.util.List;
import org.balanceservice.account.Change;
import org.jspecify.annotations.Nullable;

/** The protocol's view of the database. Each call commits by itself, and may block or throw. */
public interface Ledger {
  /** The ticket of a log row that is not stamped yet. */
  long UNSTAMPED = Long.MAX_VALUE;

  /** A member row. Its ticket rises with every renewal. */
  record Member(long id, String name, Duration lease, long ticket) {}

  /**
   * The name of the history, the length of its leases, and the ticket that the log is pruned to.
   */
  record Fleet(long history, Duration lease, long pruned) {}

  /** A log row. One with no change is a reset: any account may have changed. */
  record Entry(long id, @Nullable Change change) {}

  long nextTicket();

  Fleet fleet();

  void rename(long history, Duration lease);

  List<Member> members();

  void join(Member member);

  /**
   * Moves a row's ticket from {@code last} or later to {@code next}. False if there is no such row.
   */
  boolean renew(long member, long last, long next);

  /** Deletes the row if it still has the ticket that was seen. */
  void remove(Member seen);

  void leave(long member);

  /** Up to {@code limit} rows with a higher ticket, unstamped ones too, from one snapshot. */
  List<Entry> entriesAfter(long ticket, int limit);

  /** A ticket that was drawn, or 0, above which lie no stamped reset and few stamped rows. */
  long startingPoint(int rows);

  /** The ids of committed rows that are not stamped yet. */
  List<Long> unstamped(int limit);

  /** Gives the ticket to those of the rows that are still unstamped. */
  void stamp(List<Long> ids, long ticket);

  /** The highest ticket stamped more than {@code age} ago among the oldest rows, or 0. */
  long prunable(Duration age, int rows);

  /** Raises the prune mark. */
  void markPruned(long ticket);

  void deleteThrough(long ticket);
}
