package org.balanceservice.store;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.freshness.Freshness;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** The change log as an outbox. Delivery marks are collected and written together. */
@Component
public final class SqlOutbox implements Outbox {
  private static final int MAX_MARKS = 200_000;
  private static final int BATCH = 5_000;
  private static final String OVERDUE =
      " from change_log where delivered = false and account_id is not null and logged_at < "
          + Sql.AGO;

  private final Database database;
  private final JdbcTemplate jdbc;
  private final SqlLedger ledger;
  private final Freshness freshness;
  private final BlockingQueue<Long> marks = new LinkedBlockingQueue<>(MAX_MARKS);

  SqlOutbox(Database database, Freshness freshness) {
    this.database = database;
    this.jdbc = database.jdbc(Pool.CHORES);
    this.ledger = new SqlLedger(database, Pool.CHORES);
    this.freshness = freshness;
  }

  @Override
  public List<Row> overdue(Duration age, long afterId, int limit) {
    return jdbc.query(
        "select id, account_id, version" + OVERDUE + " and id > ? order by id limit ?",
        (row, n) ->
            new Row(row.getLong(1), new Change(new AccountId(row.getString(2)), row.getLong(3))),
        age.toMillis(),
        afterId,
        limit);
  }

  @Override
  public Backlog backlog(Duration age) {
    return jdbc.query(
            "select count(*), coalesce(min(logged_at), current_timestamp), current_timestamp"
                + OVERDUE,
            (row, n) ->
                new Backlog(
                    row.getLong(1),
                    Duration.between(
                        row.getObject(2, OffsetDateTime.class),
                        row.getObject(3, OffsetDateTime.class))),
            age.toMillis())
        .get(0);
  }

  @Override
  public void delivered(List<Row> rows) {
    rows.forEach(row -> marks.offer(row.id()));
  }

  @Override
  public OptionalLong history() {
    return freshness.history();
  }

  /** Writes a batch of marks, and returns whether more may be waiting. */
  public boolean writeMarks() {
    List<Long> ids = new ArrayList<>();
    marks.drainTo(ids, BATCH);
    if (!ids.isEmpty()) {
      ledger.stampDelivered(ids);
    }
    return ids.size() == BATCH;
  }

  /** Commits a reset. */
  public void logReset() {
    database.change(Pool.WRITES, transaction -> database.jdbc(Pool.WRITES).update(Sql.LOG_RESET));
  }
}
