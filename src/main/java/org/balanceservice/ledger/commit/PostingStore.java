package org.balanceservice.ledger.commit;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.balanceservice.db.Damage;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SetStatement;
import org.balanceservice.db.SqlFailure;
import org.balanceservice.db.StoredFunds;
import org.balanceservice.db.Transaction;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.tables.AccountRow;
import org.balanceservice.ledger.tables.HistoryRow;
import org.balanceservice.ledger.tables.HoldRow;
import org.balanceservice.ledger.tables.LegRow;
import org.balanceservice.ledger.tables.MetadataRow;
import org.balanceservice.ledger.tables.TransferBlocks;
import org.balanceservice.settings.BalanceSettings;
import org.springframework.stereotype.Component;

/**
 * The one place where postings are stored, for the API and the import: {@link #open} the books,
 * apply commands to them, and {@link #store} them. A transaction may do that many times.
 */
@Component
public record PostingStore(BalanceSettings settings) {
  /** So many are worth encoding on another thread, while the database stores the accounts. */
  private static final int MANY_LINES = 1_000;

  /** For bulk work, which may take its time. */
  public WorkingBooks open(
      Transaction transaction, List<? extends Command> commands, Locking locking) {
    var books = new WorkingBooks(settings.defaultCurrency(), DueHolds.all(dueHolds(transaction)));
    return new BooksReader(transaction, commands, books).read(locking, Set.of());
  }

  WorkingBooks openForAGroup(
      Transaction transaction, List<Command> commands, Locking locking, Set<AccountId> knownHeld) {
    var books =
        new WorkingBooks(settings.defaultCurrency(), DueHolds.forAGroup(dueHolds(transaction)));
    return new BooksReader(transaction, commands, books).read(locking, knownHeld);
  }

  /**
   * May run some statements, and gives those that are left. A creation that raced with another
   * fails on a key, here or when they run.
   */
  public RoundTrip store(Transaction transaction, WorkingBooks books) {
    RoundTrip trip = transaction.trip();
    if (books.lines.size() < MANY_LINES) {
      storeAccounts(trip, books);
      return storeHistory(trip, books);
    }
    RoundTrip next = transaction.trip();
    var encoded = CompletableFuture.supplyAsync(() -> storeHistory(next, books));
    storeAccounts(trip, books);
    trip.run();
    return encoded.join();
  }

  /** Stores the books now. False if a creation lost a race, and then none of them is stored. */
  public boolean storeUnlessRaced(Transaction transaction, WorkingBooks books) {
    transaction.trip().update("savepoint books").run();
    try {
      store(transaction, books).update("release savepoint books").run();
      return true;
    } catch (RuntimeException e) {
      if (!SqlFailure.isLostRace(e)) {
        throw e;
      }
      transaction
          .trip()
          .update("rollback to savepoint books")
          .update("release savepoint books")
          .run();
      return false;
    }
  }

  private static RoundTrip storeHistory(RoundTrip trip, WorkingBooks books) {
    List<HistoryRow.New> lines = inIdOrder(books.lines, HistoryRow.New::after);
    HistoryRow.insert(trip, lines, books.stamp.position());
    TransferBlocks.add(trip, lines);
    LegRow.insert(trip, books.newTransfers);
    Predicate<String> wasThere = books.holdsBefore::containsKey;
    HoldRow.changes(trip, Maps.filterKeys(books.holdsAfter, wasThere::test).values()).update();
    HoldRow.insert(trip, Maps.filterKeys(books.holdsAfter, id -> !wasThere.test(id)).values());
    storeMetadata(trip, books);
    return trip;
  }

  /**
   * A deleted account's goes with it, also if the id is opened again and so keeps its row. The lock
   * waits for a request that is replacing it.
   */
  private static void storeMetadata(RoundTrip trip, WorkingBooks books) {
    List<AccountId> deleted =
        books.lines.stream()
            .map(HistoryRow.New::after)
            .filter(account -> !account.exists())
            .map(Account::id)
            .toList();
    trip.queryAny("select id from account where id = any(?) for update", deleted, row -> {});
    trip.queryAny(MetadataRow.ERASE, deleted, row -> {});
    MetadataRow.insert(trip, books.newMetadata);
  }

  private static void storeAccounts(RoundTrip trip, WorkingBooks books) {
    List<Account> created = new ArrayList<>();
    List<Account> updated = new ArrayList<>();
    List<Account> deleted = new ArrayList<>();
    Predicate<Account> existed =
        account -> Objects.requireNonNull(books.before.get(account.id())).exists();
    for (Account account : inIdOrder(books.after.values(), account -> account)) {
      (!account.exists() ? deleted : existed.test(account) ? updated : created).add(account);
    }
    StoredFunds.addTo(versions(trip, "account", created, books), Account::requireFunds).insert();
    StoredFunds.addTo(versions(trip, "account", updated, books), Account::requireFunds).update();
    // An account that this group both created and deleted has no row, and another's must stay.
    new SetStatement<>(trip, "account", deleted.stream().filter(existed).toList())
        .text("id", Account::id)
        .delete();
    trip.queryAny(
        "delete from tombstone where id = any(?)",
        Lists.transform(deleted, Account::id),
        row -> {});
    versions(trip, "tombstone", deleted, books).insert();
  }

  /**
   * An index takes rows fastest in its own order, and two creations of the same accounts can't
   * deadlock.
   */
  private static <T> List<T> inIdOrder(Collection<T> rows, Function<T, Account> account) {
    return rows.stream()
        .sorted(Comparator.comparing(row -> account.apply(row).id().value()))
        .toList();
  }

  private static SetStatement<Account> versions(
      RoundTrip trip, String table, List<Account> accounts, WorkingBooks books) {
    return AccountRow.versions(
        new SetStatement<>(trip, table, accounts),
        books.stamp.position(),
        account -> Objects.requireNonNull(books.changedAt.get(account.id())));
  }

  /** A damaged hold is left out, since it can't be released. */
  private static DueHolds.Source dueHolds(Transaction transaction) {
    return (account, now, limit) -> {
      List<HoldRow> rows =
          transaction
              .trip()
              .list(
                  HoldRow.SELECT_WHERE
                      + "h.account_id = ? and h.state = 'open' and h.expires_at <= ?"
                      + " order by h.account_id, h.state, h.expires_at limit ?",
                  HoldRow.MAPPER,
                  account.value(),
                  now.atOffset(ZoneOffset.UTC),
                  limit);
      return Damage.leftOut(rows, HoldRow::toHold, damaged -> {});
    };
  }
}
