package org.balanceservice.cache.freshness;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The protocol's view of the database. Each call commits by itself, and may block or throw. One
 * that is given a timeline throws {@link WrongTimeline} if the server is on another.
 */
public interface FleetLog {
  /**
   * The server's present timeline.
   *
   * @param quiet how long a lease from an earlier timeline may still run
   */
  record Timeline(long name, Duration quiet) {}

  /**
   * Where a newcomer may start to read the log, so that what Redis holds is of use to it.
   *
   * @param horizon a ticket drawn after the snapshot was taken
   */
  record Checkpoint(Snapshot snapshot, long horizon) {}

  /**
   * What a member says of itself.
   *
   * @param missesNotices whether it misses some member's messages, and so needs to be told through
   *     the rows
   */
  record Report(Snapshot applied, boolean missesNotices, @Nullable Checkpoint checkpoint) {}

  /** A member row. Its ticket rises with every renewal. */
  record Member(long id, String name, Duration lease, long ticket, Report report) {}

  /**
   * The database at one moment.
   *
   * @param flushedAt the position of the latest flush, or 0
   */
  record View(Snapshot snapshot, long flushedAt, List<Member> members) {}

  /**
   * A line of the log.
   *
   * @param body the value after the change: empty if it was deleted, and null if it can't be read
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Line(long position, Change change, byte @Nullable [] body) {}

  /** Names a new timeline, with no members, if the server has none. */
  Timeline open(Duration ownLease);

  void join(long timeline, long member, String name, Duration lease);

  /** Draws a ticket and puts it into the member's row. Empty if there is no such row. */
  OptionalLong renew(long timeline, long member, Report report);

  long nextTicket(long timeline);

  View view(long timeline);

  /** The lines at these positions. Empty if there are more than the limit. */
  Optional<List<Line>> lines(long timeline, List<Snapshot.Span> spans, int limit);

  /** Deletes the row if it still has the ticket that was seen. */
  void remove(long timeline, Member seen);

  void leave(long member);

  /** Logs that any value may have changed. Any thread may call it. */
  void flush(long timeline);
}
