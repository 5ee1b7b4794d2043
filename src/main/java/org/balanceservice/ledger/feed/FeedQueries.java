package org.balanceservice.ledger.feed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.balanceservice.ledger.log.LogReader;
import org.balanceservice.ledger.tables.HistoryRow;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** What the feed reads of history, and its place on the topic. */
@Transactional(readOnly = true)
class FeedQueries {
  /** An account's versions from the first to the last. */
  record Versions(String accountId, long first, long last) {}

  /**
   * What surrounds one line of an account.
   *
   * @param predecessor the position of the version before it, if there is one
   */
  record Neighbours(String accountId, long version, @Nullable Long predecessor, long newest) {}

  private final JdbcClient sql;

  FeedQueries(JdbcClient sql) {
    this.sql = sql;
  }

  /** A page of an account's lines above a version, in order. */
  List<HistoryRow> above(String accountId, long version) {
    return sql.sql(
            HistoryRow.SELECT
                + "account_history h where h.account_id = ? and h.version > ? order by h.account_id, h.version limit ?")
        .params(accountId, version, LogReader.PAGE_SIZE)
        .query((row, n) -> HistoryRow.of(row))
        .list();
  }

  /** Those of these lines that exist, in any order. */
  List<HistoryRow> among(List<Versions> wanted) {
    List<HistoryRow> lines = new ArrayList<>();
    // The outer join keeps the arrays first, so that each entry is a range of the primary key.
    sql.sql(
            HistoryRow.SELECT
                + """
                unnest(cast(? as varchar array), cast(? as bigint array), cast(? as bigint array))
                  wanted(id, lo, hi)
                left join account_history h
                  on h.account_id = wanted.id and h.version >= wanted.lo and h.version <= wanted.hi""")
        .params(
            wanted.stream().map(Versions::accountId).toArray(String[]::new),
            wanted.stream().map(Versions::first).toArray(Long[]::new),
            wanted.stream().map(Versions::last).toArray(Long[]::new))
        .query(
            row -> {
              if (row.getString("account_id") != null) {
                lines.add(HistoryRow.of(row));
              }
            });
    return lines;
  }

  /** For one version of each account. */
  List<Neighbours> neighbours(Map<String, Long> versions) {
    return sql.sql(
            """
            select line.id, line.version,
              (select h.log_position from account_history h
               where h.account_id = line.id and h.version < line.version
               order by h.account_id desc, h.version desc limit 1),
              (select h.version from account_history h where h.account_id = line.id
               order by h.account_id desc, h.version desc limit 1)
            from unnest(cast(? as varchar array), cast(? as bigint array)) line(id, version)""")
        .params(versions.keySet().toArray(String[]::new), versions.values().toArray(Long[]::new))
        .query(
            (row, n) ->
                new Neighbours(
                    row.getString(1), row.getLong(2), row.getObject(3, Long.class), row.getLong(4)))
        .list();
  }

  TopicPlace topicPlace() {
    return sql.sql("select topic_id, deployment, timeline, offsets from feed_topic")
        .query(
            (row, n) ->
                new TopicPlace(
                    row.getString(1),
                    row.getString(2),
                    row.getLong(3),
                    JsonMapper.shared()
                        .readValue(row.getString(4), new TypeReference<Map<Integer, Long>>() {})))
        .single();
  }

  @Transactional
  void store(TopicPlace place) {
    sql.sql("update feed_topic set topic_id = ?, deployment = ?, timeline = ?, offsets = ?")
        .params(
            place.topicId(),
            place.deployment(),
            place.timeline(),
            JsonMapper.shared().writeValueAsString(place.offsets()))
        .update();
  }
}
