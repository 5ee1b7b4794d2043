package org.balanceservice.feed;

import static org.balanceservice.db.LogPlace.ALL_VERSIONS;
import static org.balanceservice.db.LogReader.PAGE_SIZE;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.db.Database;
import org.balanceservice.db.LogPlace;
import org.balanceservice.db.LogReader;
import org.balanceservice.db.LogReader.Line;
import org.balanceservice.db.LogReader.Versions;
import org.balanceservice.db.Pool;

/**
 * Cuts a range of the log into pages that have each line once, and each account's in order.
 *
 * <p>Positions won't do as the order: an import draws position 100, a write draws 101 and commits
 * version 2 of an account, and the import then writes version 3. But an account's writers take
 * turns, so the versions that a range adds follow one another, and all earlier ones lie before it.
 * So the walk by position only finds each account's first new version. There, all of that account's
 * new versions are read from the primary key, and the walk steps over them when it meets them.
 */
final class AccountOrder {
  /** It may have no lines, and still lead on. */
  record Page(List<Line<String>> lines, LogPlace next) {}

  /** For each line, the position of the version before it, and its account's newest version. */
  private static final String NEIGHBOURS =
      """
      select line.id, line.version,
        (select h.log_position from account_history h
         where h.account_id = line.id and h.version < line.version
         order by h.account_id desc, h.version desc limit 1),
        (select h.version from account_history h where h.account_id = line.id
         order by h.account_id desc, h.version desc limit 1)
      from unnest(cast(? as varchar array), cast(? as bigint array)) line(id, version)""";

  private final Database database;
  private final LogReader<Instant> walk;
  private final LogReader<String> log;

  AccountOrder(Database database, LogReader<String> log) {
    this.database = database;
    this.walk = LogReader.ofTimes(database);
    this.log = log;
  }

  Page next(long timeline, LogPlace place) {
    boolean withinAnAccount = place.position() >= 0 && place.version() != ALL_VERSIONS;
    return withinAnAccount ? restOfAccount(timeline, place) : wholeAccounts(timeline, place);
  }

  /** Takes accounts until one does not fit. The next page begins within that one. */
  private Page wholeAccounts(long timeline, LogPlace place) {
    List<Line<Instant>> met = walk.after(timeline, place, PAGE_SIZE);
    Map<String, Versions> due = newVersions(timeline, place, met);
    LogPlace next =
        met.size() < PAGE_SIZE
            ? LogPlace.at(place.target())
            : place.past(met.get(PAGE_SIZE - 1), ALL_VERSIONS);
    List<Versions> taken = new ArrayList<>();
    long room = PAGE_SIZE;
    for (Line<Instant> line : met) {
      Versions versions = due.get(line.accountId());
      if (versions != null && versions.first() == line.version()) {
        room -= versions.last() - versions.first() + 1;
        if (room < 0) {
          next = place.past(line, line.version() - 1);
          break;
        }
        taken.add(versions);
      }
    }
    return new Page(inRange(place, log.among(timeline, taken)), next);
  }

  private Page restOfAccount(long timeline, LogPlace place) {
    List<Line<String>> lines =
        inRange(place, log.above(timeline, place.account(), place.version()));
    long version = lines.size() < PAGE_SIZE ? ALL_VERSIONS : lines.get(PAGE_SIZE - 1).version();
    return new Page(
        lines,
        new LogPlace(place.done(), place.target(), place.position(), version, place.account()));
  }

  /** For each account whose first line of the range is among these, its versions from there on. */
  private Map<String, Versions> newVersions(
      long timeline, LogPlace place, List<Line<Instant>> lines) {
    Map<String, Long> lowest = new HashMap<>();
    lines.forEach(line -> lowest.merge(line.accountId(), line.version(), Math::min));
    Map<String, Versions> due = new HashMap<>();
    database
        .trip(Pool.CHORES, timeline)
        .query(
            NEIGHBOURS,
            row -> {
              String id = row.getString(1);
              Long predecessor = row.getObject(3, Long.class);
              if (predecessor == null || place.done().sees(predecessor)) {
                due.put(id, new Versions(id, row.getLong(2), row.getLong(4)));
              }
            },
            lowest.keySet().toArray(String[]::new),
            lowest.values().toArray(Long[]::new))
        .run();
    return due;
  }

  /** Leaves out the versions that have committed since the range was fixed. */
  private static List<Line<String>> inRange(LogPlace place, List<Line<String>> lines) {
    return lines.stream()
        .filter(line -> place.target().sees(line.position()))
        .sorted(Comparator.comparingLong(Line::version))
        .toList();
  }
}
