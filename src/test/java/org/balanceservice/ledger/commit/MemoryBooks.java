package org.balanceservice.ledger.commit;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.db.Dialect;
import org.balanceservice.ledger.commit.AccountSink.Commit;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Hold;
import org.balanceservice.ledger.rules.PastTransfer;
import org.balanceservice.ledger.rules.Work;
import org.balanceservice.ledger.tables.HistoryRow;

/** One transaction's real {@link WorkingBooks}, filled from the last one's and not by SQL. */
public final class MemoryBooks {
  private static final Currency CURRENCY = new Currency("CNY", 2);

  /** Only a command of its own expires a hold here, so that the bank hears of each ending. */
  private final WorkingBooks books =
      new WorkingBooks(CURRENCY.code(), DueHolds.all((id, now, limit) -> List.of()));

  private final Map<String, Hold> holds = new HashMap<>();
  private final Map<String, PastTransfer> transfers = new HashMap<>();

  /** The books of the next transaction. These stay as they are. */
  public MemoryBooks next(Instant now) {
    MemoryBooks next = new MemoryBooks();
    next.books.stamp = new Dialect.Stamp(0, now);
    next.books.currencies.put(CURRENCY.code(), CURRENCY);
    next.books.before.putAll(books.before);
    next.books.before.putAll(books.after);
    next.books.keys.putAll(books.keys);
    next.books.endings.putAll(books.endings);
    next.books.reversalsAfter.putAll(books.reversalsAfter);
    next.holds.putAll(holds);
    next.transfers.putAll(transfers);
    return next;
  }

  public Commit apply(List<? extends Work> group) {
    holds.forEach((id, hold) -> books.holdsBefore.put(id, () -> hold));
    transfers.forEach((id, transfer) -> books.transfersBefore.put(id, () -> transfer));
    List<Result> results = group.stream().map(this::decide).toList();
    holds.putAll(books.holdsAfter);
    transfers.putAll(books.newTransfers);
    return new Commit(results, List.copyOf(books.after.values()), books.applied());
  }

  /** The states that this transaction adds to history, in order. */
  public List<Account> lines() {
    return books.lines.stream().map(HistoryRow.New::after).toList();
  }

  /** Changes an account past every rule, and with no line of history. */
  public void overwrite(Account account) {
    books.after.put(account.id(), account);
  }

  public void forgetTransfers() {
    transfers.clear();
  }

  private Result decide(Work work) {
    for (Command command : work.commands()) {
      command.accounts().forEach(id -> books.before.putIfAbsent(id, Account.absent(id, 0)));
    }
    return Results.of(work, books);
  }
}
