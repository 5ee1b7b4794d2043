package org.balanceservice.ledger.tables;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SetStatement;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Metadata;

/** A row of {@code ledger_metadata}: one key of an account or a transfer. */
@Entity
@Table(name = "ledger_metadata")
@IdClass(MetadataRow.Key.class)
public class MetadataRow {
  /** Erases the metadata of an array of accounts. */
  public static final String ERASE =
      "delete from ledger_metadata where owner_id = any(?) and owner_kind = 'account'";

  public record Key(String ownerId, String ownerKind, String name) {}

  /** Whose metadata it is. A transfer's time and ordinal are copied, for a search to sort by. */
  public record Owner(String kind, String id, Instant time, int ordinal) {
    public static Owner account(AccountId id) {
      return new Owner("account", id.value(), Instant.EPOCH, 0);
    }

    public static Owner transfer(String id, Instant time, int ordinal) {
      return new Owner("transfer", id, time, ordinal);
    }

    /** Its own row, as a table and a condition on {@code :id}. */
    public String row() {
      return kind.equals("account")
          ? "account where id = :id"
          : "transfer_leg where transfer_id = :id and leg = 1";
    }
  }

  @Id private String ownerId = "";
  @Id private String ownerKind = "";
  @Id public String name = "";
  public String content = "";
  private Instant madeAt = Instant.EPOCH;
  private int ordinal;

  protected MetadataRow() {}

  public static List<MetadataRow> of(Owner owner, Metadata metadata) {
    List<MetadataRow> rows = new ArrayList<>();
    metadata.entries().forEach((key, value) -> rows.add(new MetadataRow(owner, key, value)));
    return rows;
  }

  private MetadataRow(Owner owner, String name, String content) {
    ownerId = owner.id;
    ownerKind = owner.kind;
    this.name = name;
    this.content = content;
    madeAt = owner.time;
    ordinal = owner.ordinal;
  }

  public static void insert(RoundTrip trip, Map<Owner, Metadata> metadata) {
    List<MetadataRow> rows = new ArrayList<>();
    metadata.forEach((owner, entries) -> rows.addAll(of(owner, entries)));
    new SetStatement<>(trip, "ledger_metadata", rows)
        .text("owner_id", row -> row.ownerId)
        .text("owner_kind", row -> row.ownerKind)
        .text("name", row -> row.name)
        .text("content", row -> row.content)
        .time("made_at", row -> row.madeAt)
        .column("ordinal", "int", row -> row.ordinal)
        .insert();
  }
}
