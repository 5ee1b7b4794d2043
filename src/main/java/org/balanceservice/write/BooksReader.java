package org.balanceservice.write;

import com.google.common.collect.Sets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Command;
import org.balanceservice.account.Kind;
import org.balanceservice.account.Memo;
import org.balanceservice.account.Past.PastLine;
import org.balanceservice.account.Posting;
import org.balanceservice.account.Refusal;
import org.balanceservice.account.Replays;
import org.balanceservice.account.Subject;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.Dialect;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.Transaction;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Locks and reads all that some commands name, most often in one round trip. */
final class BooksReader {
  private static final String LINES =
      "select h.account_id, h.hold_id, h.idempotency_key, h.kind, h.amount, h.reference, h.actor, h.fingerprint, "
          + AccountRows.state("h");
  private static final String KEY_USES =
      LINES
          + " from unnest(cast(? as varchar array), cast(? as varchar array)) k(account_id, spelling)"
          + " left join account_history h on h.account_id = k.account_id and h.idempotency_key = k.spelling"
          + " order by h.version";
  private static final String ENDINGS =
      LINES + " from account_history h where h.hold_id = any(?) and h.kind in ('capture', 'void')";

  private final Transaction transaction;
  private final List<? extends Command> commands;
  private final WorkingBooks books;
  private final String defaultCurrency;
  private final Map<String, AccountId> accountsOfHolds = new HashMap<>();

  BooksReader(
      Transaction transaction,
      List<? extends Command> commands,
      String defaultCurrency,
      DueHolds dueHolds) {
    this.transaction = transaction;
    this.commands = commands;
    this.books = new WorkingBooks(defaultCurrency, dueHolds);
    this.defaultCurrency = defaultCurrency;
  }

  /** It never waits for an account that is known to be held. */
  WorkingBooks read(Locking locking, Set<AccountId> knownHeld) {
    List<String> toEnd = subjects(subject -> subject.role() == Subject.Role.HOLD_TO_END);
    findAccountsOfHolds(toEnd);
    Set<AccountId> ids = new HashSet<>();
    commands.forEach(command -> ids.addAll(accountsOf(command)));
    RoundTrip trip = transaction.trip();
    if (locking.skipsHeld()) {
      transaction.waitBriefly(trip);
    }
    // Every writer waits in the order of ids, so transfers a to b and b to a can't deadlock.
    lock(trip, Sets.difference(ids, knownHeld), locking);
    lock(trip, Sets.intersection(ids, knownHeld), Locking.SKIP_HELD);
    // The rest is read under the locks, so a copy that another instance was writing has committed.
    readKeys(trip);
    readCurrencies(trip);
    TransferRows.read(trip, subjects(Subject::isTransfer), books.transfers);
    HoldRows.read(trip, subjects(Subject::isHold), books.holdsBefore);
    readEndings(trip, toEnd);
    Supplier<Dialect.Stamp> stamp =
        locking == Locking.NONE
            ? () -> new Dialect.Stamp(0, Instant.now())
            : transaction.stamp(trip);
    trip.run();
    books.stamp = stamp.get();

    ids.removeIf(id -> books.before.containsKey(id) || books.unreadable.containsKey(id));
    if (!ids.isEmpty() && locking != Locking.SKIP_HELD_AND_ABSENT) {
      readAbsent(ids);
    }
    return books;
  }

  /** A hold never changes its account, so that may be looked up before the lock. */
  private void findAccountsOfHolds(List<String> holds) {
    if (!holds.isEmpty()) {
      RowCallbackHandler found =
          row -> {
            if (AccountId.isValid(row.getString(2))) {
              accountsOfHolds.put(row.getString(1), new AccountId(row.getString(2)));
            }
          };
      Object array = holds.toArray(String[]::new);
      transaction
          .trip()
          .query("select id, account_id from hold where id = any(?)", found, array)
          .run();
    }
  }

  private List<AccountId> accountsOf(Command command) {
    Subject subject = command.subject();
    AccountId ofHold =
        subject.role() == Subject.Role.HOLD_TO_END ? accountsOfHolds.get(subject.id()) : null;
    return ofHold == null
        ? command.accounts()
        : Stream.concat(Stream.of(ofHold), command.accounts().stream()).toList();
  }

  private void lock(RoundTrip trip, Set<AccountId> ids, Locking locking) {
    if (!ids.isEmpty()) {
      trip.query(
          AccountRows.EXISTING + " order by a.id" + locking.clause(trip.dialect()),
          this::account,
          AccountRows.ids(ids));
    }
  }

  /**
   * An absent account can't be locked. One that is there after all was skipped or has just been
   * created, and is left for later. One that was created and deleted meanwhile may have used a key.
   */
  private void readAbsent(Set<AccountId> ids) {
    Object array = AccountRows.ids(ids);
    ids.forEach(id -> books.before.put(id, Account.absent(id, 0)));
    RoundTrip trip = transaction.trip().query(AccountRows.DELETED, this::account, array);
    trip.query(
        "select id from account where id = any(?)",
        row -> books.before.remove(new AccountId(row.getString(1))),
        array);
    books.keys.clear();
    readKeys(trip);
    trip.run();
  }

  private void account(ResultSet row) throws SQLException {
    AccountId id = new AccountId(row.getString("id"));
    books.changedAt.put(id, row.getObject("changed_at", OffsetDateTime.class).toInstant());
    try {
      books.before.put(id, AccountRows.of(id, row));
    } catch (Refusal unreadable) {
      books.unreadable.put(id, unreadable);
    }
  }

  private void readKeys(RoundTrip trip) {
    Set<WorkingBooks.Key> keys = new LinkedHashSet<>();
    for (Command command : commands) {
      for (String spelling : Replays.spellings(command.memo().key())) {
        accountsOf(command).forEach(id -> keys.add(new WorkingBooks.Key(id, spelling)));
      }
    }
    if (!keys.isEmpty()) {
      trip.query(
          KEY_USES,
          this::keyUse,
          keys.stream().map(key -> key.account().value()).toArray(String[]::new),
          keys.stream().map(WorkingBooks.Key::text).toArray(String[]::new));
    }
  }

  private void keyUse(ResultSet row) throws SQLException {
    if (row.getString("account_id") == null) {
      return;
    }
    AccountId id = new AccountId(row.getString("account_id"));
    try {
      PastLine line = line(row);
      books
          .keys
          .computeIfAbsent(
              new WorkingBooks.Key(id, row.getString("idempotency_key")), key -> new ArrayList<>())
          .add(line);
    } catch (Refusal cause) {
      books.unreadable.put(id, cause.damages("A line of account " + id));
    }
  }

  private void readEndings(RoundTrip trip, List<String> holds) {
    if (!holds.isEmpty()) {
      trip.query(
          ENDINGS,
          books.holdsBefore.guarding(
              "hold_id", row -> books.endings.put(row.getString("hold_id"), line(row))),
          (Object) holds.toArray(String[]::new));
    }
  }

  private static PastLine line(ResultSet row) throws SQLException {
    return new PastLine(
        new Posting(
            Kind.ofLabel(row.getString("kind")),
            AccountRows.ofHistory(new AccountId(row.getString("account_id")), row),
            AccountRows.currency(row),
            row.getBigDecimal("amount")),
        new Memo(
            row.getString("reference"), row.getString("actor"), row.getString("idempotency_key")),
        row.getString("fingerprint"));
  }

  private void readCurrencies(RoundTrip trip) {
    String[] codes =
        commands.stream()
            .filter(command -> command.currency() != null || command.opens())
            .map(command -> Objects.requireNonNullElse(command.currency(), defaultCurrency))
            .distinct()
            .toArray(String[]::new);
    if (codes.length > 0) {
      trip.query(
          "select code as currency, decimals from currency where code = any(?)",
          row -> books.currencies.put(row.getString(1), AccountRows.currency(row)),
          (Object) codes);
    }
  }

  private List<String> subjects(Predicate<Subject> which) {
    return commands.stream().map(Command::subject).filter(which).map(Subject::id).toList();
  }
}
