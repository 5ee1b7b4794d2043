package org.balanceservice.ledger.feed;

import static java.util.stream.Collectors.toMap;
import static org.balanceservice.ledger.log.LogReader.PAGE_SIZE;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.ledger.feed.FeedQueries.Versions;
import org.balanceservice.ledger.history.HistoryLine;
import org.balanceservice.ledger.tables.HistoryRow;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;

/**
 * Compares records of the topic with history, and works out how far back each account's consumers
 * must go. A restore may have lost millions of accounts, so the findings wait in the table {@code
 * feed_check}.
 */
class Corrections {
  /**
   * A record, and the line that history has in its stead. A correction to version 2 says that there
   * was no version 3, so it is compared with that one, and never matches.
   */
  record Comparison(FeedRecord record, @Nullable HistoryRow line, boolean matches) {
    boolean isSeenBy(Snapshot snapshot) {
      return line != null && snapshot.sees(line.logPosition);
    }
  }

  /**
   * The corrections for one page of findings.
   *
   * @param accounts those of the findings, in order, also where nothing needs correcting
   */
  record Page(List<String> accounts, List<FeedRecord> records) {}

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

  private final JdbcClient sql;
  private final FeedQueries history;

  Corrections(JdbcClient sql, FeedQueries history) {
    this.sql = sql;
    this.history = history;
  }

  List<Comparison> compare(List<FeedRecord> records) {
    Map<Versions, HistoryRow> lines =
        Maps.uniqueIndex(
            history.among(records.stream().map(Corrections::disputed).distinct().toList()),
            line -> only(line.accountId, line.version));
    return records.stream()
        .map(
            record -> {
              HistoryRow line = lines.get(disputed(record));
              return new Comparison(
                  record, line, line != null && record.is(HistoryLine.jsonWithAccountId(line)));
            })
        .toList();
  }

  /**
   * Adds these to the findings.
   *
   * @param kept a snapshot from before the records were sent, so none of its lines was lost since
   */
  @Transactional
  void note(List<Comparison> comparisons, Snapshot kept) {
    Map<String, Finding> findings = new HashMap<>();
    RowCallbackHandler earlier =
        row ->
            findings.put(
                row.getString(1), new Finding(row.getLong(2), row.getObject(3, Long.class)));
    sql.sql("select account_id, matched, valid_up_to from feed_check where account_id = any(?)")
        .param(comparisons.stream().map(c -> c.record.accountId()).toArray(String[]::new))
        .query(earlier);
    for (Comparison comparison : comparisons) {
      String id = comparison.record.accountId();
      if (findings.containsKey(id) || !comparison.matches || !comparison.isSeenBy(kept)) {
        findings.put(id, findings.getOrDefault(id, Finding.NONE).and(comparison));
      }
    }
    forget(findings.keySet());
    sql.sql(
            "insert into feed_check select * from unnest(cast(? as varchar array), cast(? as bigint array), cast(? as bigint array))")
        .params(
            findings.keySet().toArray(String[]::new),
            findings.values().stream().map(Finding::matched).toArray(Long[]::new),
            findings.values().stream().map(Finding::validUpTo).toArray(Long[]::new))
        .update();
  }

  /** The next page, for the accounts after this one. It has no accounts at the end. */
  @Transactional(readOnly = true)
  Page after(String accountId, Snapshot kept) {
    List<String> accounts = new ArrayList<>();
    List<Versions> shared = new ArrayList<>();
    sql.sql(SHARED_VERSIONS)
        .params(kept.next(), kept.running().toArray(Long[]::new), accountId, PAGE_SIZE)
        .query(
            row -> {
              accounts.add(row.getString(1));
              if (row.getObject(2) != null) {
                shared.add(only(row.getString(1), row.getLong(3)));
              }
            });
    Map<String, String> states =
        history.among(shared).stream()
            .collect(toMap(line -> line.accountId, HistoryLine::jsonWithAccountId));
    return new Page(
        accounts,
        shared.stream()
            .map(Versions::accountId)
            .map(id -> FeedRecord.correction(id, states.get(id)))
            .toList());
  }

  @Transactional
  void forget(Collection<String> accounts) {
    sql.sql("delete from feed_check where account_id = any(?)")
        .param(accounts.toArray(String[]::new))
        .update();
  }

  private static Versions disputed(FeedRecord record) {
    return only(record.accountId(), record.disputedVersion());
  }

  private static Versions only(String accountId, long version) {
    return new Versions(accountId, version, version);
  }
}
