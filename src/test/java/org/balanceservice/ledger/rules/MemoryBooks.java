package org.balanceservice.ledger.rules;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Books in memory, with a clock that a test sets. */
public final class MemoryBooks implements Books {
  private static final Map<String, Integer> DECIMALS = Map.of("CNY", 2, "USD", 2, "JPY", 0);

  private final Map<AccountId, Account> accounts = new HashMap<>();
  private final Map<String, Hold> holds = new HashMap<>();
  private final Map<String, PastTransfer> transfers = new HashMap<>();
  private final Map<String, Reversals> reversals = new HashMap<>();
  private Instant now = Instant.EPOCH;

  public void put(Account account) {
    accounts.put(account.id(), account);
  }

  /** Decides the command and keeps what it does. */
  public Decision apply(Command command) {
    Decision decision = command.decide(this);
    decision.postings().forEach(posting -> put(posting.after()));
    decision.holds().forEach(hold -> holds.put(hold.id(), hold));
    if (command instanceof Command.Transfer asked) {
      List<Account> accounts = Lists.transform(decision.postings(), Posting::after);
      transfers.put(
          asked.id(),
          new PastTransfer(
              decision.legs(), asked.memo(), accounts, asked.reverses(), false, now, 0));
      if (asked.reverses() != null) {
        reversals.put(asked.reverses(), reversals(asked.reverses()).plus(decision.legs()));
      }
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
  public PastTransfer transfer(String id) {
    return transfers.get(id);
  }

  @Override
  public Reversals reversals(String id) {
    return reversals.getOrDefault(id, Reversals.NONE);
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
