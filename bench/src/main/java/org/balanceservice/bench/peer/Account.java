package org.balanceservice.bench.peer;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;

@Entity
class Account {
  @Id private String id = "";
  private BigDecimal balance = BigDecimal.ZERO;
  private String currency = "CNY";
  private long version;

  /** For JPA. */
  Account() {}

  Account(String id) {
    this.id = id;
  }

  void set(BigDecimal amount) {
    balance = amount.setScale(2);
    version++;
  }

  AccountView view() {
    return new AccountView(id, balance.toPlainString(), currency, version);
  }
}
