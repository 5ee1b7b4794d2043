package org.balanceservice.ledger.tables;

import com.google.common.collect.Lists;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.balanceservice.db.Damage;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SetStatement;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.PastTransfer;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Reversals;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.SimplePropertyRowMapper;

/**
 * A row of {@code transfer_leg}. The rest of a transfer is in its lines of history, but its first
 * leg also has what a search needs.
 */
@Entity
@Immutable
@Table(name = "transfer_leg")
@IdClass(LegRow.Key.class)
public class LegRow {
  /** The legs of an array of transfers, in order. */
  public static final String OF_TRANSFERS =
      "select * from transfer_leg where transfer_id = any(?) order by transfer_id, leg";

  public static final RowMapper<LegRow> MAPPER = new SimplePropertyRowMapper<>(LegRow.class);

  public record Key(String transferId, int leg) {}

  /** For an array of transfers, the {@link SentBack} of each pair of accounts. */
  public static final String SENT_BACK =
      "select reverses, from_account, to_account, sum(amount) from transfer_leg"
          + " where reverses = any(?) group by reverses, from_account, to_account";

  /** The sum of the legs between two accounts that reverse one transfer. */
  public record SentBack(String reverses, String from, String to, BigDecimal amount) {}

  private record New(String id, PastTransfer transfer, int number, Leg leg) {
    Currency currency() {
      return transfer.currencyOf(leg);
    }

    @Nullable Object ifFirst(@Nullable Object value) {
      return number == 1 ? value : null;
    }
  }

  @Id public String transferId = "";
  @Id private int leg;
  private String fromAccount = "";
  private String toAccount = "";
  private BigDecimal amount = BigDecimal.ZERO;
  private @Nullable Long fromVersion;
  private @Nullable Long toVersion;
  private @Nullable String holdId;
  private @Nullable String reverses;
  private @Nullable Boolean reversesRest;
  private @Nullable OffsetDateTime madeAt;
  private @Nullable Integer ordinal;

  public static void insert(RoundTrip trip, Map<String, PastTransfer> transfers) {
    List<New> rows = new ArrayList<>();
    transfers.forEach(
        (id, transfer) -> {
          int number = 0;
          for (Leg leg : transfer.legs()) {
            rows.add(new New(id, transfer, ++number, leg));
          }
        });
    new SetStatement<>(trip, "transfer_leg", rows)
        .text("transfer_id", New::id)
        .column("leg", "int", New::number)
        .text("from_account", row -> row.leg.from())
        .text("to_account", row -> row.leg.to())
        .amount("amount", row -> row.leg.amount().setScale(row.currency().decimals()))
        .text("currency", New::currency)
        .column("from_version", "bigint", row -> row.transfer.after(row.leg.from()).version())
        .column("to_version", "bigint", row -> row.transfer.after(row.leg.to()).version())
        .text("hold_id", row -> row.leg.hold())
        .text("reverses", row -> row.transfer.reverses())
        .column("reverses_rest", "boolean", row -> row.transfer.reversesRest() ? true : null)
        .column("made_at", "timestamp with time zone", row -> row.ifFirst(row.transfer.time()))
        .column("ordinal", "int", row -> row.ifFirst(row.transfer.ordinal()))
        .text("reference", row -> row.ifFirst(row.transfer.memo().reference()))
        .insert();
  }

  /** The payer's line and the payee's. Version 0 stands for one that a damaged transfer lacks. */
  public Stream<HistoryRow.Key> lines() {
    return Stream.of(
        new HistoryRow.Key(fromAccount, Objects.requireNonNullElse(fromVersion, 0L)),
        new HistoryRow.Key(toAccount, Objects.requireNonNullElse(toVersion, 0L)));
  }

  /** Puts one transfer together. Refuses rows that break the rules. */
  public static PastTransfer toTransfer(List<LegRow> legs, Collection<HistoryRow> named) {
    LegRow first = legs.get(0);
    String id = first.transferId;
    List<HistoryRow> lines = named.stream().filter(line -> id.equals(line.transferId)).toList();
    try {
      return new PastTransfer(
          legs.stream().map(LegRow::toLeg).toList(),
          lines.stream()
              .findAny()
              .map(line -> new Memo(line.reference, line.actor))
              .orElse(Memo.NONE),
          lines.stream().map(HistoryRow::toAccount).toList(),
          first.reverses,
          Boolean.TRUE.equals(first.reversesRest),
          first.time(),
          first.ordinal());
    } catch (Refusal cause) {
      throw Damage.of("Transfer " + id, cause);
    }
  }

  /** Refuses rows that break the rules. */
  public static Reversals toReversals(String id, List<SentBack> sums) {
    try {
      return Reversals.NONE.plus(
          Lists.transform(
              sums,
              sum -> new Leg(new AccountId(sum.from), new AccountId(sum.to), sum.amount, null)));
    } catch (Refusal cause) {
      throw Damage.of("A reversal of transfer " + id, cause);
    }
  }

  /** The transfer's, on its first leg. */
  public Instant time() {
    return madeAt == null ? Instant.EPOCH : madeAt.toInstant();
  }

  public int ordinal() {
    return Objects.requireNonNullElse(ordinal, 0);
  }

  private Leg toLeg() {
    return new Leg(new AccountId(fromAccount), new AccountId(toAccount), amount, holdId);
  }
}
