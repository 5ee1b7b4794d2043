package org.balanceservice.ledger.history;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.ledger.tables.TransferBlocks;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Checks the books against themselves. The database does the work, in one pass over a table for
 * each check, and only faults come back. Inner queries name only the columns of the index that they
 * are meant to use, since any other could make a check quadratic on a busy account.
 */
@Component
class Audit {
  /** Each check reports at most so many. */
  private static final int MAX_FAULTS = 20;

  /** Something that does not add up. */
  @Schema(name = "AuditFault")
  record Fault(
      @Schema(allowableValues = {"account", "hold", "transfer"}) String subject,
      String id,
      String detail) {}

  /** The query's first column is the subject's id, and its columns fill in the sentence. */
  private record Check(String subject, String sentence, String query) {}

  private static final List<Check> CHECKS =
      List.of(
          new Check(
              "account",
              "Account %s has a balance of %s at version %s, but its history sums to %s in %s lines, up to version %s.",
              """
              select h.account_id, coalesce(a.balance, 0), coalesce(a.version, t.version, 0),
                     h.total, h.lines, h.newest
              from (select account_id, sum(amount) as total, count(*) as lines, max(version) as newest
                    from account_history group by account_id) h
              left join account a on a.id = h.account_id
              left join tombstone t on t.id = h.account_id
              where h.total <> coalesce(a.balance, 0) or h.lines <> h.newest
                 or h.newest <> coalesce(a.version, t.version, 0)"""),
          new Check(
              "account",
              "Account %s is not as version %s of its history left it, or that line is missing.",
              """
              select a.id, a.version from account a
              left join account_history h on h.account_id = a.id and h.version = a.version
              where h.version is null or h.balance <> a.balance or h.currency <> a.currency
                 or h.held <> a.held or h.credit_limit <> a.credit_limit or h.frozen <> a.frozen"""),
          // An account's time never goes back, and a transfer has one time for all its accounts. So
          // a date from a clock that ran ahead spreads with each payment until that date has come.
          // The concatenation keeps the planner from reading every line through the primary key.
          new Check(
              "account",
              "Account %s has changes that are dated in the future, from version %s on and up to %s. The database's clock was ahead, or is now behind.",
              """
              select account_id || '', min(version), max(changed_at) from account_history
              where changed_at > (select current_timestamp + interval '%d' second) group by account_id || ''"""
                  .formatted(PastTimes.TOLERANCE.toSeconds())),
          new Check(
              "account",
              "Account %s is in %s, which is not a known currency or has fewer decimals than its amounts.",
              """
              select a.id, a.currency from account a left join currency c on c.code = a.currency
              where c.code is null or a.balance <> round(a.balance, c.decimals)
                 or a.held <> round(a.held, c.decimals)
                 or a.credit_limit <> round(a.credit_limit, c.decimals)"""),
          new Check(
              "account",
              "Account %s has %s held, but its open holds sum to %s.",
              """
              select id, held, reserved from (
                select a.id, a.held, (select coalesce(sum(o.amount - o.drawn), 0) from hold o
                                      where o.account_id = a.id and o.state = 'open') as reserved
                from account a) r
              where held <> reserved"""),
          new Check(
              "hold",
              "Hold %s is open on account %s, which does not exist in %s.",
              """
              select o.id, o.account_id, o.currency from hold o left join account a on a.id = o.account_id
              where o.state = 'open' and (a.id is null or a.currency <> o.currency)"""),
          new Check(
              "hold",
              "Hold %s is missing, or does not match its line of kind %s, version %s of account %s.",
              """
              select h.hold_id, h.kind, h.version, h.account_id
              from account_history h left join hold o on o.id = h.hold_id
              where h.hold_id is not null and not coalesce(case h.kind
                when 'hold' then o.account_id = h.account_id
                when 'transfer' then o.account_id = h.account_id and o.drawn > 0
                when 'capture' then o.state = 'captured' and o.captured = abs(h.amount)
                when 'void' then o.state = 'voided'
                when 'expire' then o.state = 'expired' end, false)"""),
          new Check(
              "hold",
              "Hold %s does not add up: it is %s, for %s, and has %s drawn, where the legs of transfers took %s.",
              """
              select id, state, amount, drawn, taken from (
                select o.*, (select coalesce(sum(l.amount), 0) from transfer_leg l where l.hold_id = o.id) as taken
                from hold o) r
              where drawn <> taken or drawn + coalesce(captured, 0) > amount
                 or (drawn = amount) <> (state = 'captured' and captured is null)"""),
          new Check(
              "transfer",
              "Transfer %s draws on hold %s in leg %s, but account %s has no such hold.",
              """
              select l.transfer_id, l.hold_id, l.leg, l.from_account
              from transfer_leg l left join hold o on o.id = l.hold_id
              where l.hold_id is not null
                and (o.id is null or o.account_id <> l.from_account or o.currency <> l.currency)"""),
          new Check(
              "transfer",
              "Transfer %s is reversed by too much: %s went back from account %s to %s, which had paid %s.",
              """
              select reverses, back, from_account, to_account, paid from (
                select r.*, (select coalesce(sum(l.amount), 0) from transfer_leg l
                             where l.transfer_id = r.reverses and l.currency = r.currency
                               and l.from_account = r.to_account and l.to_account = r.from_account) as paid
                from (select reverses, from_account, to_account, currency, sum(amount) as back
                      from transfer_leg where reverses is not null
                      group by reverses, from_account, to_account, currency) r) s
              where back > paid"""),
          new Check(
              "account",
              "Account %s has transfers that a search would miss: the table transfer_block lacks its block %s.",
              """
              select account_id, block from (
                select distinct account_id, version / %d as block from account_history
                where transfer_id is not null) h
              where not exists (
                select 1 from transfer_block b where b.account_id = h.account_id and b.block = h.block)"""
                  .formatted(TransferBlocks.SIZE)),
          // If each line is the net of its legs and each leg has its lines, a transfer sums to
          // zero.
          new Check(
              "transfer",
              "Transfer %s does not add up: its legs do not give the %s that it moved on account %s.",
              """
              select h.transfer_id, h.amount, h.account_id from account_history h
              where h.transfer_id is not null and h.amount is distinct from (
                select sum(case when l.currency <> h.currency then null
                                when l.to_account = h.account_id then l.amount
                                when l.from_account = h.account_id then -l.amount end)
                from transfer_leg l where l.transfer_id = h.transfer_id)"""),
          new Check(
              "transfer",
              "Transfer %s does not add up: leg %s lacks its line of history on account %s or %s, or differs from it.",
              """
              select l.transfer_id, l.leg, l.from_account, l.to_account from transfer_leg l
              left join account_history f on f.account_id = l.from_account and f.version = l.from_version
              left join account_history t on t.account_id = l.to_account and t.version = l.to_version
              where f.transfer_id is distinct from l.transfer_id or f.currency <> l.currency
                 or t.transfer_id is distinct from l.transfer_id or t.currency <> l.currency
                 or (l.leg = 1 and (l.made_at is distinct from f.changed_at
                                    or l.reference is distinct from f.reference))"""));

  private final JdbcClient sql;
  private final Freshness freshness;

  Audit(JdbcClient sql, Freshness freshness) {
    this.sql = sql;
    this.freshness = freshness;
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  List<Fault> faults() {
    List<Fault> faults = new ArrayList<>();
    for (Check check : CHECKS) {
      freshness.checkRunning();
      faults.addAll(
          sql.sql(check.query + " order by 1 limit " + MAX_FAULTS)
              .query((row, n) -> fault(check, row))
              .list());
    }
    return faults;
  }

  private static Fault fault(Check check, ResultSet row) throws SQLException {
    Object[] values = new Object[row.getMetaData().getColumnCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = shown(row.getObject(i + 1));
    }
    return new Fault(check.subject, row.getString(1), check.sentence.formatted(values));
  }

  /** Amounts and times as history shows them. The two drivers give a time in different types. */
  private static @Nullable Object shown(@Nullable Object value) {
    if (value instanceof BigDecimal amount) {
      return StoredAmount.text(amount, null);
    } else if (value instanceof Timestamp time) {
      return time.toInstant();
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    }
    return value;
  }
}
