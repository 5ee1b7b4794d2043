package org.balanceservice.feed;

import static java.util.stream.Collectors.toMap;
import static org.balanceservice.db.LogReader.PAGE_SIZE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.db.Database;
import org.balanceservice.db.LogReader;
import org.balanceservice.db.LogReader.Line;
import org.balanceservice.db.LogReader.Versions;
import org.balanceservice.db.Pool;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Compares records of the topic with history, and works out how far back each account's consumers
 * must go. A restore may have lost millions of accounts, so the findings wait in the table {@code
 * feed_check}.
 */
final class Corrections {
  /**
   * A record, and the line that history has in its stead. A correction to version 2 says that there
   * was no version 3, so it is compared with that one, and never matches.
   */
  record Comparison(FeedRecord record, @Nullable Line<String> line, boolean matches) {
    boolean isSeenBy(Snapshot snapshot) {
      return line != null && snapshot.sees(line.position());
    }
  }

  /**
   * The corrections for one page of findings.
   *
   * @param accounts those of the findings, in order, also where nothing needs correcting
   */
  record Page(List<String> accounts, List<FeedRecord> records) {
    void forget(RoundTrip trip) {
      Corrections.forget(trip, accounts);
    }
  }

  /**
   * What the records so far say of one account.
   *
   * @param matched the highest version on the topic that history holds too
   * @param validUpTo consumers may have lost lines above this version. Null if they have none.
   */
  private record Finding(long matched, @Nullable Long validUpTo) {
    static final Finding NONE = new Finding(0, null);

    Finding and(Comparison next) {
      long version = next.record.disputedVersion();
      if (!next.matches) {
        return new Finding(matched, Math.min(validUpTo == null ? version : validUpTo, version - 1));
      }
      // An earlier publisher has corrected the account, and has gone on with lines that are good.
      boolean goesOn = validUpTo != null && version == validUpTo + 1;
      return new Finding(Math.max(matched, version), goesOn ? Long.valueOf(version) : validUpTo);
    }
  }

  /**
   * The last version that the topic and history are known to share. That is most often {@code
   * valid_up_to}, but compaction may have removed the lost lines before the one that was found.
   */
  private static final String SHARED_VERSIONS =
      """
      select c.account_id, c.valid_up_to, (
        select h.version from account_history h
        where h.account_id = c.account_id and h.version <= coalesce(c.valid_up_to, 0)
          and (h.version <= c.matched or h.log_position < ? and not h.log_position = any(?))
        order by h.account_id desc, h.version desc limit 1)
      from (select * from feed_check where account_id > ? order by account_id limit ?) c
      order by c.account_id""";

  private final Database database;
  private final LogReader<String> log;

  Corrections(Database database, LogReader<String> log) {
    this.database = database;
    this.log = log;
  }

  List<Comparison> compare(long timeline, List<FeedRecord> records) {
    Map<Versions, Line<String>> lines =
        log
            .among(timeline, records.stream().map(Corrections::disputed).distinct().toList())
            .stream()
            .collect(toMap(line -> only(line.accountId(), line.version()), line -> line));
    return records.stream()
        .map(
            record -> {
              Line<String> line = lines.get(disputed(record));
              return new Comparison(record, line, line != null && record.is(line.content()));
            })
        .toList();
  }

  /**
   * The statements that add these to the findings.
   *
   * @param kept a snapshot from before the records were sent, so none of its lines was lost since
   */
  Consumer<RoundTrip> note(long timeline, List<Comparison> comparisons, Snapshot kept) {
    Map<String, Finding> findings = new HashMap<>();
    database
        .trip(Pool.CHORES, timeline)
        .query(
            "select account_id, matched, valid_up_to from feed_check where account_id = any(?)",
            row ->
                findings.put(
                    row.getString(1), new Finding(row.getLong(2), row.getObject(3, Long.class))),
            (Object) comparisons.stream().map(c -> c.record.accountId()).toArray(String[]::new))
        .run();
    for (Comparison comparison : comparisons) {
      String id = comparison.record.accountId();
      if (findings.containsKey(id) || !comparison.matches || !comparison.isSeenBy(kept)) {
        findings.put(id, findings.getOrDefault(id, Finding.NONE).and(comparison));
      }
    }
    return trip -> {
      forget(trip, List.copyOf(findings.keySet()));
      new Rows<>(findings.entrySet())
          .text("account_id", Map.Entry::getKey)
          .column("matched", "bigint", entry -> entry.getValue().matched)
          .column("valid_up_to", "bigint", entry -> entry.getValue().validUpTo)
          .insertInto("feed_check", trip);
    };
  }

  /** The next page, for the accounts after this one. It has no accounts at the end. */
  Page after(long timeline, String accountId, Snapshot kept) {
    List<String> accounts = new ArrayList<>();
    List<Versions> shared = new ArrayList<>();
    database
        .trip(Pool.CHORES, timeline)
        .query(
            SHARED_VERSIONS,
            row -> {
              accounts.add(row.getString(1));
              if (row.getObject(2) != null) {
                shared.add(only(row.getString(1), row.getLong(3)));
              }
            },
            kept.next(),
            kept.running().toArray(Long[]::new),
            accountId,
            PAGE_SIZE)
        .run();
    Map<String, String> states =
        log.among(timeline, shared).stream().collect(toMap(Line::accountId, Line::content));
    return new Page(
        accounts,
        shared.stream()
            .map(Versions::accountId)
            .map(id -> FeedRecord.correction(id, states.get(id)))
            .toList());
  }

  private static void forget(RoundTrip trip, List<String> accounts) {
    trip.update(
        "delete from feed_check where account_id = any(?)",
        (Object) accounts.toArray(String[]::new));
  }

  private static Versions disputed(FeedRecord record) {
    return only(record.accountId(), record.disputedVersion());
  }

  private static Versions only(String accountId, long version) {
    return new Versions(accountId, version, version);
  }
}
