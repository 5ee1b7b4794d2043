package org.balanceservice.write;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Command;
import org.balanceservice.account.Currency;
import org.balanceservice.account.Funds;
import org.balanceservice.account.Hold;
import org.balanceservice.account.Leg;
import org.balanceservice.account.Past.PastTransfer;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.Database;
import org.balanceservice.db.Dialect;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.Rows;
import org.balanceservice.db.Transaction;
import org.balanceservice.settings.BalanceSettings;
import org.balanceservice.write.WorkingBooks.Line;
import org.springframework.stereotype.Component;

/**
 * The one place where postings are stored, for the API and the import: {@link #open} the books,
 * apply commands to them, and {@link #store} them. A transaction may do that many times.
 */
@Component
public final class PostingStore {
  private record NumberedLeg(String transfer, int number, Leg leg, Currency currency) {}

  private final String defaultCurrency;
  private final Dialect dialect;

  PostingStore(BalanceSettings settings, Database database) {
    this.defaultCurrency = settings.defaultCurrency();
    this.dialect = database.dialect();
  }

  /** For bulk work, which may take its time. */
  public WorkingBooks open(
      Transaction transaction, List<? extends Command> commands, Locking locking) {
    return new BooksReader(
            transaction, commands, defaultCurrency, DueHolds.all(dueHolds(transaction)))
        .read(locking, Set.of());
  }

  WorkingBooks openForAGroup(
      Transaction transaction, List<Command> commands, Locking locking, Set<AccountId> knownHeld) {
    return new BooksReader(
            transaction, commands, defaultCurrency, DueHolds.forAGroup(dueHolds(transaction)))
        .read(locking, knownHeld);
  }

  /** Adds the statements. A creation that raced with another fails on a key when they run. */
  public RoundTrip store(RoundTrip trip, WorkingBooks books) {
    storeAccounts(trip, books);
    storeHistory(trip, books);
    storeTransfers(trip, books);
    storeHolds(trip, books);
    return trip;
  }

  private void storeAccounts(RoundTrip trip, WorkingBooks books) {
    List<Account> created = new ArrayList<>();
    List<Account> updated = new ArrayList<>();
    List<Account> deleted = new ArrayList<>();
    for (Account account : books.after.values()) {
      boolean existed = Objects.requireNonNull(books.before.get(account.id())).exists();
      (!account.exists() ? deleted : existed ? updated : created).add(account);
    }
    withFunds(versions(created, books), Account::requireFunds).insertInto("account", trip);
    withFunds(versions(updated, books), Account::requireFunds).update("account", trip);
    if (!deleted.isEmpty()) {
      Object ids = AccountRows.ids(Lists.transform(deleted, Account::id));
      // An account that this group both created and deleted has no row, and another's must stay.
      List<Account> locked =
          deleted.stream()
              .filter(account -> Objects.requireNonNull(books.before.get(account.id())).exists())
              .toList();
      new Rows<>(locked).text("id", Account::id).deleteFrom("account", trip);
      trip.update("delete from tombstone where id = any(?)", ids);
      versions(deleted, books).insertInto("tombstone", trip);
    }
  }

  private void storeHistory(RoundTrip trip, WorkingBooks books) {
    withFunds(new Rows<>(books.lines), PostingStore::fundsAfter)
        .text("account_id", line -> line.posting().after().id())
        .column("version", "bigint", line -> line.posting().after().version())
        .text("kind", line -> line.posting().kind().label())
        .column("amount", dialect.amountType(), line -> line.posting().moved())
        .text("reference", line -> line.content().memo().reference())
        .text("actor", line -> line.content().memo().actor())
        .text("idempotency_key", line -> line.content().memo().key())
        .text("fingerprint", line -> line.content().fingerprint())
        .text("transfer_id", line -> line.subject().isTransfer() ? line.subject().id() : null)
        .text("hold_id", line -> line.subject().isHold() ? line.subject().id() : null)
        .column("log_position", "bigint", line -> books.stamp.position())
        .time("changed_at", Line::time)
        .insertInto("account_history", trip);
  }

  private void storeTransfers(RoundTrip trip, WorkingBooks books) {
    List<NumberedLeg> legs = new ArrayList<>();
    for (String id : books.newTransfers) {
      PastTransfer transfer = Objects.requireNonNull(books.transfer(id));
      Map<AccountId, Account> accounts = Maps.uniqueIndex(transfer.accounts(), Account::id);
      for (int i = 0; i < transfer.legs().size(); i++) {
        Leg leg = transfer.legs().get(i);
        Funds payer = Objects.requireNonNull(accounts.get(leg.from())).requireFunds();
        legs.add(new NumberedLeg(id, i + 1, leg, payer.currency()));
      }
    }
    new Rows<>(legs)
        .text("transfer_id", NumberedLeg::transfer)
        .column("leg", "int", NumberedLeg::number)
        .text("from_account", row -> row.leg.from())
        .text("to_account", row -> row.leg.to())
        .column("amount", dialect.amountType(), row -> row.currency.text(row.leg.amount()))
        .text("currency", NumberedLeg::currency)
        .insertInto("transfer_leg", trip);
  }

  private void storeHolds(RoundTrip trip, WorkingBooks books) {
    var ended = Maps.filterKeys(books.holdsAfter, books.holdsBefore::has);
    var placed = Maps.filterKeys(books.holdsAfter, id -> !books.holdsBefore.has(id));
    states(ended.values()).update("hold", trip);
    states(placed.values())
        .text("account_id", Hold::account)
        .column("amount", dialect.amountType(), hold -> hold.amount().amount())
        .text("currency", hold -> hold.amount().currency())
        .column("life_seconds", "bigint", hold -> hold.life().toSeconds())
        .time("expires_at", Hold::expiresAt)
        .text("reference", hold -> hold.memo().reference())
        .text("actor", hold -> hold.memo().actor())
        .insertInto("hold", trip);
  }

  private Rows<Hold> states(Collection<Hold> holds) {
    return new Rows<>(holds)
        .text("id", Hold::id)
        .text("state", hold -> hold.state().label())
        .column(
            "captured",
            dialect.amountType(),
            hold -> hold.captured() == null ? null : hold.captured().amount())
        .text("to_account", Hold::to);
  }

  private static Rows<Account> versions(List<Account> accounts, WorkingBooks books) {
    return new Rows<>(accounts)
        .text("id", Account::id)
        .column("version", "bigint", Account::version)
        .column("log_position", "bigint", account -> books.stamp.position())
        .time("changed_at", account -> Objects.requireNonNull(books.changedAt.get(account.id())));
  }

  private <T> Rows<T> withFunds(Rows<T> rows, Function<T, Funds> funds) {
    return rows.column("balance", dialect.amountType(), row -> funds.apply(row).balance())
        .text("currency", row -> funds.apply(row).currency())
        .column("held", dialect.amountType(), row -> funds.apply(row).held())
        .column("credit_limit", dialect.amountType(), row -> funds.apply(row).creditLimit())
        .column("frozen", "boolean", row -> funds.apply(row).frozen());
  }

  /** A deletion leaves zero. */
  private static Funds fundsAfter(Line line) {
    return Objects.requireNonNullElseGet(
        line.posting().after().funds(), () -> Funds.of(line.posting().currency(), BigDecimal.ZERO));
  }

  private static DueHolds.Source dueHolds(Transaction transaction) {
    return (account, now, limit) -> HoldRows.due(transaction.trip(), account, now, limit);
  }
}
