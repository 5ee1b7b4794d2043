package org.balanceservice.simulation;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.AccountSink;
import org.balanceservice.account.AccountSource;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Change;
import org.balanceservice.account.Receipt;
import org.balanceservice.account.Refusal;
import org.balanceservice.account.Write;
import org.balanceservice.freshness.Ledger;

/** The accounts, with every version that they ever had, and the ledger that commits with them. */
public final class Database implements AccountSource, AccountSink {
  private static final Currency CURRENCY = Currency.getInstance("CNY");

  /** A state of an account, and when it committed. */
  record Version(Balance balance, long committedAt) {}

  private record Key(AccountId id, String text) {}

  private final World world;
  private final MemoryLedger ledger;
  private final Map<AccountId, List<Version>> accounts = new HashMap<>();
  private final Map<Key, Receipt> receipts = new HashMap<>();
  private final IdentityHashMap<Result, Change> told = new IdentityHashMap<>();

  Database(World world) {
    this.world = world;
    this.ledger = new MemoryLedger(world.scheduler::now);
  }

  /** Sets an amount that no other version has, in this history or another. */
  public Write newBalance(AccountId id, Write.Conditions conditions) {
    BigDecimal amount = BigDecimal.valueOf(1 + world.dice.below(Integer.MAX_VALUE));
    return new Write(id, Write.Operation.SET, amount, null, null, conditions);
  }

  public Ledger ledger() {
    return ledger;
  }

  /** A change that no instance takes part in. */
  public Change plainSql(AccountId id) {
    Change change = overwrite(id);
    ledger.append(change);
    return change;
  }

  /** Changes that are logged as one reset. */
  public List<Change> bulkChange(List<AccountId> ids) {
    ledger.append(null);
    return ids.stream().map(this::overwrite).toList();
  }

  public Database backUp() {
    Database backup = new Database(world);
    backup.rewindTo(this);
    return backup;
  }

  public void rewindTo(Database backup) {
    ledger.copyFrom(backup.ledger);
    accounts.clear();
    backup.accounts.forEach((id, versions) -> accounts.put(id, new ArrayList<>(versions)));
    receipts.clear();
    receipts.putAll(backup.receipts);
  }

  @Override
  public List<Balance> load(List<AccountId> ids) {
    return ids.stream().map(this::current).toList();
  }

  @Override
  public Commit commit(List<Write> writes) {
    List<Logged> changed = new ArrayList<>();
    List<Result> results = writes.stream().map(write -> decide(write, changed)).toList();
    return new Commit(results, changed, results.stream().map(told::get).toList());
  }

  /** The version that a result tells its caller of. */
  Change toldBy(Result result) {
    return told.get(result);
  }

  Duration longestLeaseOf(String name) {
    return ledger.longestLeaseOf(name);
  }

  /** The next ids that exist, in order. */
  List<String> idsAfter(String last, int limit) {
    return accounts.keySet().stream()
        .filter(id -> current(id).exists() && id.value().compareTo(last) > 0)
        .map(AccountId::value)
        .sorted()
        .limit(limit)
        .toList();
  }

  /** Every state of the account, at the index of its version. */
  List<Version> versions(AccountId id) {
    return accounts.computeIfAbsent(
        id, key -> new ArrayList<>(List.of(new Version(Balance.absent(id, 0), Long.MIN_VALUE))));
  }

  private Result decide(Write write, List<Logged> changed) {
    Key key = new Key(write.id(), write.conditions().idempotencyKey());
    Receipt first = receipts.get(key);
    if (first != null) {
      world.count("replayed write");
      return tell(new Accepted(new Receipt(first.kind(), first.balance(), true)), first.balance());
    }
    Write.Step step;
    try {
      step = apply(write);
    } catch (Refusal refusal) {
      world.count("refused write");
      return tell(new Refused(refusal), current(write.id()));
    }
    changed.add(new Logged(ledger.append(step.after().change()), step.after()));
    Receipt receipt = new Receipt(step.kind(), step.after(), false);
    if (key.text != null) {
      receipts.put(key, receipt);
    }
    return tell(new Accepted(receipt), step.after());
  }

  private Result tell(Result result, Balance balance) {
    told.put(result, balance.change());
    return result;
  }

  private Change overwrite(AccountId id) {
    return apply(newBalance(id, Write.Conditions.NONE)).after().change();
  }

  private Write.Step apply(Write write) {
    Write.Step step = write.applyTo(current(write.id()), CURRENCY);
    versions(write.id()).add(new Version(step.after(), world.scheduler.now()));
    world.count(step.kind().label());
    return step;
  }

  private Balance current(AccountId id) {
    List<Version> versions = versions(id);
    return versions.get(versions.size() - 1).balance;
  }
}
