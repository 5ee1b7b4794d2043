package org.balanceservice.store;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.util.Currency;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Money;
import org.hibernate.annotations.Immutable;

/** A row of {@code account}. Writes go through {@link AccountWriter}, in groups. */
@Entity
@Immutable
@Table(name = "account")
class AccountRow {
  @Id private String id = "";
  private BigDecimal balance = BigDecimal.ZERO;
  private String currency = "";
  private long version;

  Balance toBalance() {
    return new Balance(
        new AccountId(id), version, new Money(balance, Currency.getInstance(currency)));
  }
}
