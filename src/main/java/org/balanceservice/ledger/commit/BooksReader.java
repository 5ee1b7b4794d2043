package org.balanceservice.ledger.commit;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.balanceservice.db.Dialect;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.Transaction;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Replays;
import org.balanceservice.ledger.rules.Subject;
import org.balanceservice.ledger.tables.AccountRow;
import org.balanceservice.ledger.tables.HistoryRow;
import org.balanceservice.ledger.tables.HoldRow;
import org.balanceservice.ledger.tables.LegRow;

/** Locks and reads all that some commands name, most often in one round trip. */
final class BooksReader {
  private static final String LINES =
      HistoryRow.SELECT
          + "unnest(cast(? as varchar array), cast(? as bigint array)) k(account_id, version)"
          + " left join account_history h on h.account_id = k.account_id and h.version = k.version";

  private static final String ENDINGS =
      HistoryRow.SELECT
          + "account_history h where h.hold_id = any(?) and h.kind in ('capture', 'void')";

  /** So many commands can outgrow a table for which a plan was made. */
  private static final int MANY = 200;

  private final Transaction transaction;
  private final List<? extends Command> commands;
  private final WorkingBooks books;
  private final ListMultimap<String, LegRow> legs = ArrayListMultimap.create();

  private final List<List<AccountId>> accounts;

  BooksReader(Transaction transaction, List<? extends Command> commands, WorkingBooks books) {
    this.transaction = transaction;
    this.commands = commands;
    this.books = books;
    accounts = AccountsToLock.find(transaction, commands);
  }

  /** It never waits for an account that is known to be held. */
  WorkingBooks read(Locking locking, Set<AccountId> knownHeld) {
    Set<AccountId> ids = new HashSet<>();
    accounts.forEach(ids::addAll);
    RoundTrip trip = transaction.trip();
    if (commands.size() >= MANY && locking != Locking.NONE) {
      trip.dialect().planAnew(trip);
    }
    if (locking.skipsHeld()) {
      trip.dialect().waitBriefly(trip);
    }
    // Every writer waits in the order of ids, so transfers a to b and b to a can't deadlock.
    lock(trip, Sets.difference(ids, knownHeld), locking);
    lock(trip, Sets.intersection(ids, knownHeld), Locking.SKIP_HELD);
    // The rest is read under the locks, so a copy that another instance was writing has committed.
    readKeys(trip);
    readCurrencies(trip);
    readLegs(trip);
    readHolds(trip);
    Supplier<Dialect.Stamp> stamp =
        locking == Locking.NONE
            ? () -> new Dialect.Stamp(0, Instant.now())
            : transaction.stamp(trip);
    trip.run();
    books.stamp = stamp.get();
    if (!legs.isEmpty()) {
      readTransfers();
    }

    ids.removeIf(id -> books.before.containsKey(id) || books.unreadable.containsKey(id));
    if (!ids.isEmpty() && locking != Locking.SKIP_HELD_AND_ABSENT) {
      readAbsent(ids, locking);
    }
    return books;
  }

  private void lock(RoundTrip trip, Set<AccountId> ids, Locking locking) {
    trip.queryAny(
        AccountRow.EXISTING + " order by a.id" + locking.clause(trip.dialect()),
        ids,
        this::account);
  }

  /**
   * An absent account can't be locked. One that is there after all was skipped or has just been
   * created, and is left for later. One that was created and deleted meanwhile may have used a key.
   */
  private void readAbsent(Set<AccountId> ids, Locking locking) {
    ids.forEach(id -> books.before.put(id, Account.absent(id, 0)));
    RoundTrip trip = transaction.trip().queryAny(AccountRow.DELETED, ids, this::account);
    // A dry run sees one snapshot, in which nothing turns up later.
    trip.queryAny(
        "select id from account where id = any(?)",
        locking == Locking.NONE ? Set.of() : ids,
        row -> books.before.remove(new AccountId(row.getString(1))));
    books.keys.clear();
    readKeys(trip);
    trip.run();
  }

  private void account(ResultSet columns) throws SQLException {
    AccountRow row = new AccountRow(columns);
    AccountId id = new AccountId(row.id);
    books.changedAt.put(id, row.changedAt);
    try {
      books.before.put(id, row.toAccount());
    } catch (Refusal unreadable) {
      books.unreadable.put(id, unreadable);
    }
  }

  private void readKeys(RoundTrip trip) {
    Set<WorkingBooks.Key> keys = new LinkedHashSet<>();
    for (int i = 0; i < commands.size(); i++) {
      for (String spelling : Replays.spellings(commands.get(i).memo().key())) {
        accounts.get(i).forEach(id -> keys.add(new WorkingBooks.Key(id, spelling)));
      }
    }
    if (!keys.isEmpty()) {
      trip.query(
          HistoryRow.SELECT + trip.dialect().linesWithKeys() + " order by h.version",
          this::keyUse,
          keys.stream().map(key -> key.account().value()).toArray(String[]::new),
          keys.stream().map(WorkingBooks.Key::text).toArray(String[]::new));
    }
  }

  private void keyUse(ResultSet columns) throws SQLException {
    if (columns.getString("account_id") != null) {
      HistoryRow row = HistoryRow.of(columns);
      var key =
          new WorkingBooks.Key(
              new AccountId(row.accountId), Objects.requireNonNull(row.idempotencyKey));
      books.keys.computeIfAbsent(key, first -> new ArrayList<>()).add(row::toPastLine);
    }
  }

  private void readLegs(RoundTrip trip) {
    List<String> reversed = AccountsToLock.reversedBy(commands);
    trip.queryAny(
        LegRow.OF_TRANSFERS,
        Stream.concat(subjects(Subject::isTransfer).stream(), reversed.stream()).toList(),
        row -> legs.put(row.getString("transfer_id"), LegRow.MAPPER.mapRow(row, 0)));
    trip.queryAny(
        LegRow.SENT_BACK,
        reversed,
        row ->
            books.sentBackBefore.put(
                row.getString(1),
                new LegRow.SentBack(
                    row.getString(1), row.getString(2), row.getString(3), row.getBigDecimal(4))));
  }

  /** Only a repeat or a reversal finds legs, and so needs their lines. */
  private void readTransfers() {
    var keys = legs.values().stream().flatMap(LegRow::lines).distinct().toList();
    ListMultimap<String, HistoryRow> lines = ArrayListMultimap.create();
    transaction
        .trip()
        .query(
            LINES,
            row -> {
              if (row.getString("transfer_id") != null) {
                lines.put(row.getString("transfer_id"), HistoryRow.of(row));
              }
            },
            keys.stream().map(HistoryRow.Key::accountId).toArray(String[]::new),
            keys.stream().map(HistoryRow.Key::version).toArray(Long[]::new))
        .run();
    for (String id : legs.keySet()) {
      books.transfersBefore.put(id, () -> LegRow.toTransfer(legs.get(id), lines.get(id)));
    }
  }

  private void readHolds(RoundTrip trip) {
    List<String> holds = new ArrayList<>(subjects(Subject::isHold));
    commands.forEach(command -> holds.addAll(command.holds()));
    trip.queryAny(
        HoldRow.SELECT_WHERE + "h.id = any(?)",
        holds,
        row ->
            books.holdsBefore.put(
                row.getString("id"), Suppliers.memoize(HoldRow.MAPPER.mapRow(row, 0)::toHold)));
    trip.queryAny(
        ENDINGS,
        subjects(subject -> subject.role() == Subject.Role.HOLD_TO_END),
        row -> books.endings.put(row.getString("hold_id"), HistoryRow.of(row)::toPastLine));
  }

  private void readCurrencies(RoundTrip trip) {
    trip.queryAny(
        "select code, decimals from currency where code = any(?)",
        commands.stream()
            .filter(command -> command.currency() != null || command.opens())
            .map(command -> Objects.requireNonNullElse(command.currency(), books.defaultCurrency))
            .distinct()
            .toList(),
        row ->
            books.currencies.put(row.getString(1), new Currency(row.getString(1), row.getInt(2))));
  }

  private List<String> subjects(Predicate<Subject> which) {
    return commands.stream().map(Command::subject).filter(which).map(Subject::id).toList();
  }
}
