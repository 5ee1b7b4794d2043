package org.balanceservice.store;

import java.time.Duration;
import java.util.List;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.balanceservice.freshness.Ledger;
import org.springframework.jdbc.core.JdbcTemplate;

/** The change log and the membership rows, over one pool. */
public final class SqlLedger implements Ledger {
  private final JdbcTemplate jdbc;
  private final String nextTicket;

  public SqlLedger(Database database, Pool pool) {
    this.jdbc = database.jdbc(pool);
    this.nextTicket =
        database.engine() == Engine.H2
            ? "select next value for ticket"
            : "select nextval('ticket')";
  }

  @Override
  public long nextTicket() {
    return Sql.number(jdbc, nextTicket);
  }

  @Override
  public Fleet fleet() {
    return jdbc.query(
            "select history, lease_millis, pruned from fleet where id = ?",
            (row, n) ->
                new Fleet(row.getLong(1), Duration.ofMillis(row.getLong(2)), row.getLong(3)),
            1)
        .get(0);
  }

  @Override
  public void rename(long history, Duration lease) {
    jdbc.update(
        "update fleet set history = ?, lease_millis = ? where id = 1", history, lease.toMillis());
  }

  @Override
  public List<Member> members() {
    return jdbc.query(
        "select id, name, lease_millis, ticket from member where id > ? order by id",
        (row, n) ->
            new Member(
                row.getLong(1),
                row.getString(2),
                Duration.ofMillis(row.getLong(3)),
                row.getLong(4)),
        0L);
  }

  @Override
  public void join(Member member) {
    jdbc.update(
        "insert into member (id, name, lease_millis, ticket) values (?, ?, ?, ?)",
        member.id(),
        member.name(),
        member.lease().toMillis(),
        member.ticket());
  }

  @Override
  public boolean renew(long member, long last, long next) {
    // The upper bound stops a renewal that was given up on, and arrives late, from going backwards.
    return jdbc.update(
            "update member set ticket = ? where id = ? and ticket >= ? and ticket < ?",
            next,
            member,
            last,
            next)
        == 1;
  }

  @Override
  public void remove(Member seen) {
    jdbc.update("delete from member where id = ? and ticket = ?", seen.id(), seen.ticket());
  }

  @Override
  public void leave(long member) {
    jdbc.update("delete from member where id = ?", member);
  }

  @Override
  public List<Entry> entriesAfter(long ticket, int limit) {
    return jdbc.query(
        "select id, account_id, version from change_log where ticket > ? order by ticket limit ?",
        (row, n) -> {
          String account = row.getString(2);
          return new Entry(
              row.getLong(1),
              account == null ? null : new Change(new AccountId(account), row.getLong(3)));
        },
        ticket,
        limit);
  }

  @Override
  public long startingPoint(int rows) {
    String newest =
        "(select ticket, account_id from change_log where ticket < ? order by ticket desc limit ?) newest";
    long fromLog =
        Sql.number(
            jdbc,
            "select greatest(case when count(*) = ? then min(ticket) else 0 end, coalesce(max(case when account_id is null then ticket end), 0)) from "
                + newest,
            rows,
            UNSTAMPED,
            rows);
    return Math.max(fromLog, fleet().pruned());
  }

  @Override
  public List<Long> unstamped(int limit) {
    return jdbc.query(
        "select id from change_log where ticket = ? limit ?",
        (row, n) -> row.getLong(1),
        UNSTAMPED,
        limit);
  }

  @Override
  public void stamp(List<Long> ids, long ticket) {
    update("", ids, ticket);
  }

  /**
   * Stamps rows and marks them delivered in one statement, which is all that most rows ever get.
   */
  void stampDelivered(List<Long> ids) {
    update(", delivered = true", ids, nextTicket());
  }

  /** Rows are found by id alone: a condition on the ticket could send the planner to its index. */
  private void update(String more, List<Long> ids, long ticket) {
    jdbc.update(
        "update change_log set ticket = case when stamped_at is null then ? else ticket end, stamped_at = coalesce(stamped_at, current_timestamp)"
            + more
            + " where id = any(?)",
        ticket,
        Sql.numbers(ids));
  }

  @Override
  public long prunable(Duration age, int rows) {
    return Sql.number(
        jdbc,
        "select max(ticket) from (select ticket, stamped_at from change_log where ticket < ? order by ticket limit ?) oldest where stamped_at < "
            + Sql.AGO,
        UNSTAMPED,
        rows,
        age.toMillis());
  }

  @Override
  public void markPruned(long ticket) {
    jdbc.update("update fleet set pruned = greatest(pruned, ?) where id = 1", ticket);
  }

  @Override
  public void deleteThrough(long ticket) {
    jdbc.update("delete from change_log where ticket <= ?", ticket);
  }
}
