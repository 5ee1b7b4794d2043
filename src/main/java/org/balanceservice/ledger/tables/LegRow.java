package org.balanceservice.ledger.tables;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.balanceservice.db.Damage;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SetStatement;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Past.PastTransfer;
import org.balanceservice.ledger.rules.Refusal;
import org.hibernate.annotations.Immutable;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.SimplePropertyRowMapper;

/** A row of {@code transfer_leg}. The rest of a transfer is in its lines of history. */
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

  private record New(String transfer, int number, Leg leg, Account from, Account to) {
    Currency currency() {
      return from.requireFunds().currency();
    }
  }

  @Id public String transferId = "";
  @Id private int leg;
  private String fromAccount = "";
  private String toAccount = "";
  private BigDecimal amount = BigDecimal.ZERO;
  private @Nullable Long fromVersion;
  private @Nullable Long toVersion;

  public static void insert(RoundTrip trip, Map<String, PastTransfer> transfers) {
    List<New> rows = new ArrayList<>();
    transfers.forEach(
        (id, transfer) -> {
          int number = 0;
          for (Leg leg : transfer.legs()) {
            rows.add(
                new New(id, ++number, leg, transfer.after(leg.from()), transfer.after(leg.to())));
          }
        });
    new SetStatement<>(trip, "transfer_leg", rows)
        .text("transfer_id", New::transfer)
        .column("leg", "int", New::number)
        .text("from_account", row -> row.leg.from())
        .text("to_account", row -> row.leg.to())
        .amount("amount", row -> row.leg.amount().setScale(row.currency().decimals()))
        .text("currency", New::currency)
        .column("from_version", "bigint", row -> row.from.version())
        .column("to_version", "bigint", row -> row.to.version())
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
    String id = legs.get(0).transferId;
    List<HistoryRow> lines = named.stream().filter(line -> id.equals(line.transferId)).toList();
    try {
      return new PastTransfer(
          legs.stream().map(LegRow::toLeg).toList(),
          lines.stream()
              .findAny()
              .map(line -> new Memo(line.reference, line.actor))
              .orElse(Memo.NONE),
          lines.stream().map(HistoryRow::toAccount).toList());
    } catch (Refusal cause) {
      throw Damage.of("Transfer " + id, cause);
    }
  }

  private Leg toLeg() {
    return new Leg(new AccountId(fromAccount), new AccountId(toAccount), amount);
  }
}
