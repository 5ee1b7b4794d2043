package org.balanceservice.write;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Currency;
import org.balanceservice.account.Hold;
import org.balanceservice.account.Memo;
import org.balanceservice.account.Money;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.Page;
import org.balanceservice.db.RoundTrip;

/** Reads rows of the table {@code hold}. */
final class HoldRows {
  private static final String SELECT =
      "select h.id, h.account_id, h.amount, h.currency, h.life_seconds, h.expires_at, h.reference,"
          + " h.actor, h.state, h.captured, h.to_account, "
          + AccountRows.decimals("h")
          + " from hold h where ";

  private HoldRows() {}

  /** Adds the step that finds those of these holds that exist. */
  static void read(RoundTrip trip, List<String> ids, Named<Hold> found) {
    if (!ids.isEmpty()) {
      trip.query(
          SELECT + "h.id = any(?)",
          found.guarding("id", row -> found.put(row.getString("id"), of(row))),
          (Object) ids.toArray(String[]::new));
    }
  }

  /** Runs the trip. Refuses an account that does not exist. */
  static Page<Hold> open(RoundTrip trip, AccountId account, String after, int limit) {
    trip.query(
        "select count(*) from account where id = ?",
        row -> {
          if (row.getInt(1) == 0) {
            throw account.notFound();
          }
        },
        account.value());
    return Page.read(
        trip,
        SELECT
            + "h.account_id = ? and h.state = 'open' and h.id > ? order by h.account_id, h.state, h.id",
        (row, n) -> of(row),
        limit,
        account.value(),
        after);
  }

  /** Runs the trip. A damaged hold is left out, since it can't be released. */
  static List<Hold> due(RoundTrip trip, AccountId account, Instant now, int limit) {
    List<Hold> due = new ArrayList<>();
    trip.query(
            SELECT
                + "h.account_id = ? and h.state = 'open' and h.expires_at <= ?"
                + " order by h.account_id, h.state, h.expires_at limit ?",
            new Named<Hold>("Hold").guarding("id", row -> due.add(of(row))),
            account.value(),
            now.atOffset(ZoneOffset.UTC),
            limit)
        .run();
    return due;
  }

  private static Hold of(ResultSet row) throws SQLException {
    Currency currency = AccountRows.currency(row);
    BigDecimal captured = row.getBigDecimal("captured");
    String to = row.getString("to_account");
    return new Hold(
        row.getString("id"),
        new AccountId(row.getString("account_id")),
        new Money(row.getBigDecimal("amount"), currency),
        Duration.ofSeconds(row.getLong("life_seconds")),
        row.getObject("expires_at", OffsetDateTime.class).toInstant(),
        new Memo(row.getString("reference"), row.getString("actor")),
        Hold.State.ofLabel(row.getString("state")),
        captured == null ? null : new Money(captured, currency),
        to == null ? null : new AccountId(to));
  }
}
