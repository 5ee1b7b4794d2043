package org.balanceservice.ledger.rules;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Books in memory, with a clock that a test sets. */
public final class MemoryBooks implements Books {
  private static final Map<String, Integer> DECIMALS = Map.of("CNY", 2, "USD", 2, "JPY", 0);

  private final Map<AccountId, Account> accounts = new HashMap<>();
  private final Map<String, Hold> holds = new HashMap<>();
  private Instant now = Instant.EPOCH;

  public void put(Account account) {
    accounts.put(account.id(), account);
  }

  /** Decides the command and keeps what it does. */
  public Decision apply(Command command) {
    Decision decision = command.decide(this);
    decision.postings().forEach(posting -> put(posting.after()));
    if (decision.hold() != null) {
      holds.put(decision.hold().id(), decision.hold());
    }
    return decision;
  }

  void setClock(long second) {
    now = Instant.ofEpochSecond(second);
  }

  @Override
  public Account account(AccountId id) {
    return accounts.getOrDefault(id, Account.absent(id, 0));
  }

  @Override
  public Hold hold(String id) {
    return holds.get(id);
  }

  @Override
  public Currency currency(String code) {
    String wanted = Objects.requireNonNullElse(code, "CNY");
    if (!DECIMALS.containsKey(wanted)) {
      throw Currency.unknown(wanted);
    }
    return new Currency(wanted, DECIMALS.get(wanted));
  }

  @Override
  public Instant now() {
    return now;
  }
}
