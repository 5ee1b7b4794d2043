package org.balanceservice.ledger.tables;

import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.function.Function;
import org.balanceservice.db.SetStatement;
import org.balanceservice.db.StoredFunds;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;

/** A row of {@code account}. Through JDBC it may also be a row of {@code tombstone}. */
@Entity
@Immutable
@Table(name = "account")
public class AccountRow {
  /** The accounts among an array of ids. */
  public static final String EXISTING =
      "select a.id, a.version, a.log_position, a.changed_at, "
          + StoredFunds.columns("a")
          + " from account a where a.id = any(?)";

  /** The same columns for the last deletion of each. One of a lower version has been undone. */
  public static final String DELETED =
      "select id, version, log_position, changed_at, null, null as currency, null, null, null, null"
          + " from tombstone where id = any(?)";

  @Id public String id = "";
  public long version;
  public long logPosition;
  public Instant changedAt = Instant.EPOCH;
  @Embedded public @Nullable StoredFunds funds;

  protected AccountRow() {}

  public AccountRow(ResultSet row) throws SQLException {
    id = row.getString("id");
    version = row.getLong("version");
    logPosition = row.getLong("log_position");
    changedAt = row.getObject("changed_at", OffsetDateTime.class).toInstant();
    funds = row.getString("currency") == null ? null : new StoredFunds(row);
  }

  /** Adds the columns that both tables have. */
  public static SetStatement<Account> versions(
      SetStatement<Account> rows, long position, Function<Account, Instant> changedAt) {
    return rows.text("id", Account::id)
        .column("version", "bigint", Account::version)
        .column("log_position", "bigint", account -> position)
        .time("changed_at", changedAt);
  }

  /** Refuses a row that breaks the rules. */
  public Account toAccount() {
    AccountId valid = new AccountId(id);
    return funds == null ? Account.absent(valid, version) : funds.toAccount(valid, version);
  }
}
