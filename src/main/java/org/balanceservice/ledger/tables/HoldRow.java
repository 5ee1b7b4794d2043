package org.balanceservice.ledger.tables;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Collection;
import org.balanceservice.db.Damage;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SetStatement;
import org.balanceservice.db.StoredFunds;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Hold;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Money;
import org.balanceservice.ledger.rules.Refusal;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.SimplePropertyRowMapper;

/** A row of {@code hold}. */
@Entity
@Immutable
@Table(name = "hold")
public class HoldRow {
  public static final String SELECT_WHERE =
      "select h.*, "
          + StoredFunds.DECIMALS.replace("{alias}", "h")
          + " as decimals from hold h where ";

  public static final RowMapper<HoldRow> MAPPER = new SimplePropertyRowMapper<>(HoldRow.class);

  @Id public String id = "";
  public String accountId = "";
  public OffsetDateTime expiresAt = OffsetDateTime.MIN;
  private BigDecimal amount = BigDecimal.ZERO;
  private String currency = "";
  private long lifeSeconds;
  private @Nullable String reference;
  private @Nullable String actor;
  private String state = "";
  private BigDecimal drawn = BigDecimal.ZERO;
  private @Nullable BigDecimal captured;
  private @Nullable String toAccount;

  @Formula(StoredFunds.DECIMALS)
  private @Nullable Integer decimals;

  public static void insert(RoundTrip trip, Collection<Hold> holds) {
    changes(trip, holds)
        .text("account_id", Hold::account)
        .amount("amount", hold -> hold.amount().amount())
        .text("currency", hold -> hold.amount().currency())
        .column("life_seconds", "bigint", hold -> hold.life().toSeconds())
        .time("expires_at", Hold::expiresAt)
        .text("reference", hold -> hold.memo().reference())
        .text("actor", hold -> hold.memo().actor())
        .insert();
  }

  /** The columns that change when a hold is drawn on or ends. */
  public static SetStatement<Hold> changes(RoundTrip trip, Collection<Hold> holds) {
    return new SetStatement<>(trip, "hold", holds)
        .text("id", Hold::id)
        .text("state", hold -> hold.state().label())
        .amount("drawn", Hold::drawn)
        .amount("captured", hold -> hold.captured() == null ? null : hold.captured().amount())
        .text("to_account", Hold::to);
  }

  /** Refuses a row that breaks the rules. */
  public Hold toHold() {
    try {
      Currency unit = Currency.of(currency, decimals);
      return new Hold(
          id,
          new AccountId(accountId),
          new Money(amount, unit),
          Duration.ofSeconds(lifeSeconds),
          expiresAt.toInstant(),
          new Memo(reference, actor),
          Hold.State.ofLabel(state),
          new Money(drawn, unit).amount(),
          captured == null ? null : new Money(captured, unit),
          toAccount == null ? null : new AccountId(toAccount));
    } catch (Refusal cause) {
      throw Damage.of("Hold " + id, cause);
    }
  }
}
