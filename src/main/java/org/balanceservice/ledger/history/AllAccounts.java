package org.balanceservice.ledger.history;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.balanceservice.ledger.rules.IdRange;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Every account, now or as of a time, as a table that a report can query in one snapshot.
 *
 * @param asOf a time that is past, and whose writers have ended
 */
public record AllAccounts(IdRange ids, @Nullable Instant asOf) {
  private static final String NOW =
      "select id, balance, currency, held, credit_limit, frozen from account where {in range}";

  /**
   * An account that has changed since is found by walking its history backwards. All lines of a
   * transfer have one time, so no time falls between them.
   */
  private static final String THEN =
      NOW
          + """
           and changed_at <= :asOf
          union all
          select h.account_id, h.balance, h.currency, h.held, h.credit_limit, h.frozen
          from (select id from account where {in range} and changed_at > :asOf
                union all
                select id from tombstone t where {in range} and changed_at > :asOf
                  and not exists (select 1 from account a where a.id = t.id)) changed
          left join account_history h on h.account_id = changed.id and h.version = (
            select version from account_history where account_id = changed.id and changed_at <= :asOf
            order by account_id desc, version desc limit 1)
          where coalesce(h.kind, 'delete') <> 'delete'""";

  /**
   * In the query, {@code {accounts}} stands for the table. It has the columns of an account's
   * state.
   */
  public JdbcClient.StatementSpec query(JdbcClient sql, String query) {
    String inRange = ids.equals(IdRange.ALL) ? "true" : "id >= :first and id < :end";
    String table = (asOf == null ? NOW : THEN).replace("{in range}", inRange);
    // History keeps microseconds, and the driver would round to the nearest.
    OffsetDateTime time =
        asOf == null ? null : asOf.truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
    // H2 would copy the rows of a subquery first.
    boolean whole = asOf == null && ids.equals(IdRange.ALL);
    return sql.sql(query.replace("{accounts}", whole ? "account" : "(" + table + ") accounts"))
        .param("first", ids.first())
        .param("end", ids.end())
        .param("asOf", time);
  }
}
