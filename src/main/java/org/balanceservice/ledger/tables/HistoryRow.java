package org.balanceservice.ledger.tables;

import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.balanceservice.db.Damage;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SetStatement;
import org.balanceservice.db.StoredFunds;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Kind;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Past.PastLine;
import org.balanceservice.ledger.rules.Posting;
import org.balanceservice.ledger.rules.Refusal;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.SimplePropertyRowMapper;

/** A row of {@code account_history}: one line of an account's history. */
@Entity
@Immutable
@Table(name = "account_history")
@IdClass(HistoryRow.Key.class)
public class HistoryRow {
  /** All of {@code account_history h}. */
  public static final String SELECT =
      "select h.account_id, h.version, h.kind, h.amount, h.reference, h.actor, h.idempotency_key,"
          + " h.fingerprint, h.transfer_id, h.hold_id, h.log_position, h.changed_at, "
          + StoredFunds.columns("h")
          + " from ";

  private static final RowMapper<HistoryRow> MAPPER =
      new SimplePropertyRowMapper<>(HistoryRow.class);

  public record Key(String accountId, long version) {}

  /** A line that is yet to be stored. */
  public record New(
      @Nullable String transferId, @Nullable String holdId, PastLine content, Instant time) {
    public Account after() {
      return content.posting().after();
    }

    /** A deletion leaves zero. */
    private Funds funds() {
      Funds left = after().funds();
      return left == null ? Funds.of(content.posting().currency(), BigDecimal.ZERO) : left;
    }
  }

  @Id public String accountId = "";
  @Id public long version;
  public String kind = "";
  public BigDecimal amount = BigDecimal.ZERO;
  public @Nullable String reference;
  public @Nullable String actor;
  public @Nullable String idempotencyKey;
  public @Nullable String fingerprint;
  public @Nullable String transferId;
  public @Nullable String holdId;
  public long logPosition;
  public OffsetDateTime changedAt = OffsetDateTime.MIN;
  @Embedded public StoredFunds funds = new StoredFunds();

  public static HistoryRow of(ResultSet columns) throws SQLException {
    HistoryRow row = MAPPER.mapRow(columns, 0);
    row.funds = new StoredFunds(columns);
    return row;
  }

  public static void insert(RoundTrip trip, List<New> lines, long position) {
    StoredFunds.addTo(new SetStatement<>(trip, "account_history", lines), New::funds)
        .text("account_id", line -> line.after().id())
        .column("version", "bigint", line -> line.after().version())
        .text("kind", line -> line.content.posting().kind().label())
        .amount("amount", line -> line.content.posting().moved())
        .text("reference", line -> line.content.memo().reference())
        .text("actor", line -> line.content.memo().actor())
        .text("idempotency_key", line -> line.content.memo().key())
        .text("fingerprint", line -> line.content.fingerprint())
        .text("transfer_id", New::transferId)
        .text("hold_id", New::holdId)
        .column("log_position", "bigint", line -> position)
        .time("changed_at", New::time)
        .insert();
  }

  /** The account as this line left it. Refuses a row that breaks the rules. */
  public Account toAccount() {
    return funds.toAccount(new AccountId(accountId), version, kind);
  }

  /** Refuses a row that breaks the rules. */
  public PastLine toPastLine() {
    try {
      Currency currency = Currency.of(funds.currency, funds.decimals);
      return new PastLine(
          new Posting(Kind.ofLabel(kind), toAccount(), currency, amount),
          new Memo(reference, actor, idempotencyKey),
          fingerprint);
    } catch (Refusal cause) {
      throw Damage.of("A line of account " + accountId, cause);
    }
  }
}
