package org.balanceservice.ledger.log;

import com.google.common.base.Splitter;
import java.util.List;
import org.balanceservice.cache.freshness.Snapshot;

/**
 * How far a reader of the log has come. It has read all that {@code done} sees, and is within the
 * range of lines that {@code target} adds, just past one of them. A transaction that commits late
 * is missing from one snapshot and shows in a later one, so it is never passed over.
 */
public record LogPlace(
    Snapshot done, Snapshot target, long position, long version, String account) {
  /** As the version, it means that the account's other lines at the position are passed too. */
  public static final long ALL_VERSIONS = Long.MAX_VALUE;

  /** At the start of a range. */
  public static LogPlace between(Snapshot done, Snapshot target) {
    return new LogPlace(done, target, -1, 0, "");
  }

  /** At the end of a range, with no next one begun. */
  public static LogPlace at(Snapshot done) {
    return between(done, done);
  }

  static LogPlace parse(String text) {
    List<String> fields = Splitter.on(' ').limit(5).splitToList(text);
    Snapshot done = Snapshot.parse(fields.get(0));
    return fields.size() == 1
        ? at(done)
        : new LogPlace(
            done,
            Snapshot.parse(fields.get(1)),
            Long.parseLong(fields.get(2)),
            Long.parseLong(fields.get(3)),
            fields.get(4));
  }

  public boolean isAtEnd() {
    return done.equals(target);
  }

  /** Begins a range up to now, unless one is under way or another instance has read further. */
  public LogPlace towards(Snapshot now) {
    return isAtEnd() && now.seesAllOf(done) ? between(done, now) : this;
  }

  public LogPlace past(LogReader.LineKey line, long version) {
    return new LogPlace(done, target, line.position(), version, line.accountId());
  }

  @Override
  public String toString() {
    return isAtEnd()
        ? done.toString()
        : done + " " + target + " " + position + " " + version + " " + account;
  }
}
