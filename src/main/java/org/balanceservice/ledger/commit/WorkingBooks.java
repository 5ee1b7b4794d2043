package org.balanceservice.ledger.commit;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.balanceservice.db.Dialect;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Command.Transfer;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Decision;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Hold;
import org.balanceservice.ledger.rules.Kind;
import org.balanceservice.ledger.rules.Leg;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Past;
import org.balanceservice.ledger.rules.Past.PastLine;
import org.balanceservice.ledger.rules.PastTransfer;
import org.balanceservice.ledger.rules.Posting;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Receipt;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Replays;
import org.balanceservice.ledger.rules.Reversals;
import org.balanceservice.ledger.rules.Subject;
import org.balanceservice.ledger.tables.HistoryRow;
import org.balanceservice.ledger.tables.LegRow;
import org.balanceservice.ledger.tables.MetadataRow;
import org.jspecify.annotations.Nullable;

/** All that some commands name, as the {@link PostingStore} read it, and what they do to it. */
public final class WorkingBooks implements Past {
  /** An idempotency key belongs to one account. */
  record Key(AccountId account, String text) {}

  final Map<AccountId, Account> before = new HashMap<>();
  final Map<AccountId, Refusal> unreadable = new HashMap<>();
  final Map<AccountId, Instant> changedAt = new HashMap<>();
  final Map<String, Currency> currencies = new HashMap<>();

  // These are decoded when a command asks, so that a damaged row fails only that command.
  final Map<Key, List<Supplier<PastLine>>> keys = new HashMap<>();
  final Map<String, Supplier<PastLine>> endings = new HashMap<>();
  final Map<String, Supplier<PastTransfer>> transfersBefore = new HashMap<>();
  final Map<String, Supplier<Hold>> holdsBefore = new HashMap<>();
  final ListMultimap<String, LegRow.SentBack> sentBackBefore = ArrayListMultimap.create();

  final Map<AccountId, Account> after = new LinkedHashMap<>();
  final Map<String, Hold> holdsAfter = new LinkedHashMap<>();
  final Map<String, PastTransfer> newTransfers = new LinkedHashMap<>();
  final Map<String, Reversals> reversalsAfter = new HashMap<>();
  final Map<MetadataRow.Owner, Metadata> newMetadata = new HashMap<>();
  final List<HistoryRow.New> lines = new ArrayList<>();

  Dialect.Stamp stamp = new Dialect.Stamp(0, Instant.EPOCH);
  final UndoLog undo = new UndoLog();
  final String defaultCurrency;
  private final DueHolds dueHolds;
  private int applied;

  WorkingBooks(String defaultCurrency, DueHolds dueHolds) {
    this.dueHolds = dueHolds;
    this.defaultCurrency = defaultCurrency;
  }

  /**
   * Replays or decides the command, and notes what it does. A {@link Refusal} leaves no trace of
   * it. Holds that are due and stand in its way are released first.
   */
  public Receipt apply(Command command) {
    Receipt replay = Replays.find(command, this);
    while (replay == null) {
      try {
        return decide(command);
      } catch (Refusal refusal) {
        if (!releaseDueHolds(refusal)) {
          throw refusal;
        }
      }
    }
    return replay;
  }

  /** False if another transaction holds an account that the command needs. */
  public boolean hasAllOf(Command command) {
    return heldElsewhere(command) == null;
  }

  /** An account that the command needs, and another transaction holds. */
  @Nullable AccountId heldElsewhere(Command command) {
    return Iterables.find(accountsOf(command), id -> !has(id), null);
  }

  /** Whether the refusal may be owed to due holds that this transaction had no room to release. */
  boolean awaitsExpiry(Refusal refusal) {
    AccountId account = blockedByHolds(refusal);
    return account != null && dueHolds.mayHaveMore(account);
  }

  /** How many commands have changed something. */
  int applied() {
    return applied;
  }

  @Override
  public Account account(AccountId id) {
    Refusal fault = unreadable.get(id);
    if (fault != null) {
      throw fault;
    }
    return Objects.requireNonNull(after.getOrDefault(id, before.get(id)));
  }

  @Override
  public @Nullable Hold hold(String id) {
    return holdsAfter.containsKey(id) ? holdsAfter.get(id) : decode(holdsBefore.get(id));
  }

  @Override
  public Currency currency(@Nullable String code) {
    String wanted = code == null ? defaultCurrency : code;
    Currency currency = currencies.get(wanted);
    if (currency == null) {
      throw Currency.unknown(wanted);
    }
    return currency;
  }

  @Override
  public Instant now() {
    return stamp.now();
  }

  @Override
  public @Nullable PastTransfer transfer(String id) {
    return newTransfers.containsKey(id) ? newTransfers.get(id) : decode(transfersBefore.get(id));
  }

  @Override
  public Reversals reversals(String transferId) {
    Reversals changed = reversalsAfter.get(transferId);
    return changed != null
        ? changed
        : LegRow.toReversals(transferId, sentBackBefore.get(transferId));
  }

  @Override
  public @Nullable PastLine ending(String holdId) {
    return decode(endings.get(holdId));
  }

  @Override
  public List<PastLine> linesWithKey(AccountId account, String spelling) {
    return Lists.transform(keys.getOrDefault(new Key(account, spelling), List.of()), Supplier::get);
  }

  private static <T> @Nullable T decode(@Nullable Supplier<T> row) {
    return row == null ? null : row.get();
  }

  private boolean has(AccountId id) {
    return before.containsKey(id) || unreadable.containsKey(id);
  }

  private Receipt decide(Command command) {
    Decision decision = command.decide(this);
    List<Posting> postings = decision.postings();
    Subject subject = command.subject();
    Hold hold = subject.isHold() ? decision.holds().get(0) : null;
    if (postings.isEmpty()) {
      List<Account> unchanged = command.accounts().stream().map(this::account).toList();
      return new Receipt(unchanged, hold, null, false, false);
    }
    List<Account> accounts = postings.stream().map(Posting::after).toList();
    // A clock may be set back, and an account's history never goes back.
    Instant time = now();
    for (Account account : accounts) {
      time = Comparators.max(time, changedAt.getOrDefault(account.id(), time));
    }
    note(command, decision, time);
    PastTransfer transfer =
        command instanceof Transfer asked
            ? noteTransfer(asked, decision.legs(), accounts, time)
            : null;
    return new Receipt(accounts, hold, transfer, postings.get(0).kind() == Kind.CREATE, false);
  }

  /** Returns whether it has released any. */
  private boolean releaseDueHolds(Refusal refusal) {
    AccountId account = blockedByHolds(refusal);
    if (account == null) {
      return false;
    }
    int linesBefore = lines.size();
    for (Hold hold : dueHolds.take(account, now())) {
      undo.add(() -> dueHolds.putBack(account));
      holdsBefore.put(hold.id(), () -> hold);
      decide(new Command.Expire(hold.id()));
    }
    return lines.size() > linesBefore;
  }

  private @Nullable AccountId blockedByHolds(Refusal refusal) {
    AccountId id = refusal.account();
    boolean aboutFunds =
        refusal.problem() == Problem.INSUFFICIENT_FUNDS || refusal.problem() == Problem.OPEN_HOLDS;
    Funds funds = aboutFunds && id != null ? account(id).funds() : null;
    return funds != null && funds.held().signum() > 0 ? id : null;
  }

  private void note(Command command, Decision decision, Instant time) {
    applied++;
    undo.add(() -> applied--);
    Subject subject = command.subject();
    boolean ends = subject.role() == Subject.Role.HOLD_TO_END;
    Memo memo = ends ? requireHold(subject.id()).memoOfEnding(command.memo()) : command.memo();
    String key = memo.key();
    // Any other command has no name to be repeated under, or can be rebuilt from its own rows.
    String fingerprint = ends || key != null ? command.identity(this).fingerprint() : null;
    for (Posting posting : decision.postings()) {
      AccountId id = posting.after().id();
      PastLine line = new PastLine(posting, memo, fingerprint);
      undo.put(after, id, posting.after());
      undo.put(changedAt, id, time);
      String holdId = subject.isHold() ? subject.id() : decision.firstHoldDrawnOn(id);
      lines.add(new HistoryRow.New(subject.isTransfer() ? subject.id() : null, holdId, line, time));
      undo.add(() -> lines.remove(lines.size() - 1));
      if (key != null) {
        undo.put(keys, new Key(id, key), List.of(() -> line));
      }
      if (ends && posting.kind() != Kind.EXPIRE) {
        undo.put(endings, subject.id(), () -> line);
      }
      if (posting.kind() == Kind.CREATE || posting.kind() == Kind.DELETE) {
        undo.put(newMetadata, MetadataRow.Owner.account(id), command.metadata());
      }
    }
    decision.holds().forEach(hold -> undo.put(holdsAfter, hold.id(), hold));
  }

  private PastTransfer noteTransfer(
      Transfer asked, List<Leg> legs, List<Account> accounts, Instant time) {
    String reverses = asked.reverses();
    int ordinal = newTransfers.size();
    var transfer =
        new PastTransfer(
            legs, asked.memo(), accounts, reverses, asked.legs() == null, time, ordinal);
    undo.put(newTransfers, asked.id(), transfer);
    undo.put(newMetadata, MetadataRow.Owner.transfer(asked.id(), time, ordinal), asked.metadata());
    if (reverses != null) {
      undo.put(reversalsAfter, reverses, reversals(reverses).plus(legs));
    }
    return transfer;
  }
}
