package org.balanceservice.ledger.tables;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.Immutable;

/** A row of {@code currency}. */
@Entity
@Immutable
@Table(name = "currency")
public class CurrencyRow {
  @Id public String code = "";
  public int decimals;
}
