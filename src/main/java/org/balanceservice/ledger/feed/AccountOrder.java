package org.balanceservice.ledger.feed;

import static org.balanceservice.ledger.log.LogPlace.ALL_VERSIONS;
import static org.balanceservice.ledger.log.LogReader.PAGE_SIZE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.ledger.feed.FeedQueries.Versions;
import org.balanceservice.ledger.log.LogPlace;
import org.balanceservice.ledger.log.LogReader;
import org.balanceservice.ledger.log.LogReader.LineKey;
import org.balanceservice.ledger.tables.HistoryRow;

/**
 * Cuts a range of the log into pages that have each line once, and each account's in order.
 *
 * <p>Positions won't do as the order: an import draws position 100, a write draws 101 and commits
 * version 2 of an account, and the import then writes version 3. But an account's writers take
 * turns, so the versions that a range adds follow one another, and all earlier ones lie before it.
 * So the walk by position only finds each account's first new version. There, all of that account's
 * new versions are read from the primary key, and the walk steps over them when it meets them.
 */
record AccountOrder(LogReader walk, FeedQueries history) {
  /** It may have no lines, and still lead on. */
  record Page(List<HistoryRow> lines, LogPlace next) {}

  Page next(LogPlace place) {
    boolean withinAnAccount = place.position() >= 0 && place.version() != ALL_VERSIONS;
    return withinAnAccount ? restOfAccount(place) : wholeAccounts(place);
  }

  /** Takes accounts until one does not fit. The next page begins within that one. */
  private Page wholeAccounts(LogPlace place) {
    List<LineKey> met = walk.after(place, PAGE_SIZE);
    Map<String, Versions> due = newVersions(place, met);
    LogPlace next =
        met.size() < PAGE_SIZE
            ? LogPlace.at(place.target())
            : place.past(met.get(PAGE_SIZE - 1), ALL_VERSIONS);
    List<Versions> taken = new ArrayList<>();
    long room = PAGE_SIZE;
    for (LineKey line : met) {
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
    return new Page(inRange(place, history.among(taken)), next);
  }

  private Page restOfAccount(LogPlace place) {
    List<HistoryRow> lines = inRange(place, history.above(place.account(), place.version()));
    long version = lines.size() < PAGE_SIZE ? ALL_VERSIONS : lines.get(PAGE_SIZE - 1).version;
    return new Page(
        lines,
        new LogPlace(place.done(), place.target(), place.position(), version, place.account()));
  }

  /** For each account whose first line of the range is among these, its versions from there on. */
  private Map<String, Versions> newVersions(LogPlace place, List<LineKey> lines) {
    Map<String, Long> lowest = new HashMap<>();
    lines.forEach(line -> lowest.merge(line.accountId(), line.version(), Math::min));
    Map<String, Versions> due = new HashMap<>();
    for (var line : history.neighbours(lowest)) {
      if (line.predecessor() == null || place.done().sees(line.predecessor())) {
        due.put(line.accountId(), new Versions(line.accountId(), line.version(), line.newest()));
      }
    }
    return due;
  }

  /** Leaves out the versions that have committed since the range was fixed. */
  private static List<HistoryRow> inRange(LogPlace place, List<HistoryRow> lines) {
    return lines.stream()
        .filter(line -> place.target().sees(line.logPosition))
        .sorted(Comparator.comparingLong(line -> line.version))
        .toList();
  }
}
