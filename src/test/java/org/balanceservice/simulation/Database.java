package org.balanceservice.simulation;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.cache.freshness.FleetLog.Line;
import org.balanceservice.cache.freshness.Snapshot;
import org.balanceservice.ledger.commit.AccountSink.Commit;
import org.balanceservice.ledger.commit.MemoryBooks;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Work;

/**
 * One database server. As in PostgreSQL, a transaction draws its position when it begins, and so
 * positions commit out of order. It is decided at its commit, which stands for its row locks.
 */
public final class Database {
  /** A transaction that has not ended after this many leases is rolled back. */
  private static final double LONGEST_TRANSACTION = 4;

  /** An account, and the position of the commit that left it so. */
  record Row(Account account, long position) {}

  /** What a commit leaves, with the rank that the checker gave it. */
  private record State(
      int rank, long position, long flushedAt, MemoryBooks books, Map<AccountId, Row> rows) {}

  final FleetTables fleet;
  private final World world;
  private final List<State> states;
  private final NavigableMap<Long, List<Line>> log = new TreeMap<>();
  private final NavigableSet<Long> running = new TreeSet<>();
  private long lastDrawn;
  private long lastEnded;
  private boolean replaced;

  Database(World world) {
    this(world, new FleetTables(), List.of(new State(0, 0, 0, new MemoryBooks(), Map.of())));
  }

  private Database(World world, FleetTables fleet, List<State> states) {
    this.world = world;
    this.fleet = fleet;
    this.states = new ArrayList<>(states);
  }

  /** Sets an amount that no other version has, on this timeline or another. */
  public Command newBalance(AccountId id, Preconditions conditions, Memo memo) {
    BigDecimal amount = BigDecimal.valueOf(1 + world.dice.below(Integer.MAX_VALUE));
    return new Command.SetBalance(id, amount, null, null, null, conditions, memo);
  }

  /** Gives the accounts new balances in one transaction, which no instance takes part in. */
  public void plainSql(AccountId... ids) {
    commit(begin(), ids);
  }

  /** As {@link #plainSql}, with a line whose state can't be read, so it refreshes no near entry. */
  void plainSqlUnreadably(AccountId id) {
    long position = begin();
    commit(position, id);
    log.put(
        position,
        List.of(new Line(position, new Change(id.value(), row(id).account().version()), null)));
  }

  /** Begins a transaction, and returns its position. */
  public long begin() {
    checkPrimary();
    long position = ++lastDrawn;
    running.add(position);
    world.servers.start("timeout", world.dice.nanos(LONGEST_TRANSACTION), () -> end(position));
    return position;
  }

  /** Ends a transaction that gives the accounts new balances. */
  public void commit(long position, AccountId... ids) {
    commit(
        position,
        List.of(ids).stream().map(id -> newBalance(id, Preconditions.NONE, Memo.NONE)).toList());
  }

  public Commit commit(long position, List<? extends Work> commands) {
    checkPrimary();
    if (!running.contains(position)) {
      throw Problem.DATABASE_UNAVAILABLE.because("The simulated transaction timed out.");
    }
    MemoryBooks books = nextBooks();
    if (world.sabotage == Sabotage.TRANSFERS_ARE_FORGOTTEN) {
      books.forgetTransfers();
    }
    Commit commit = books.apply(commands);
    if (!commit.changed().isEmpty()) {
      if (!log.tailMap(position).isEmpty()) {
        world.count("commit out of order");
      }
      log.put(position, books.lines().stream().map(state -> line(position, state)).toList());
      store(position, latest().flushedAt, books, commit.changed());
    }
    end(position);
    return commit;
  }

  /** Flushes, after a repair that gave these accounts more money and no new version or line. */
  public void flush(List<AccountId> repaired) {
    long position = begin();
    MemoryBooks books = nextBooks();
    List<Account> changed = new ArrayList<>();
    for (AccountId id : repaired) {
      Account before = row(id).account();
      if (before.exists()) {
        Funds funds = before.requireFunds();
        BigDecimal more = funds.balance().add(BigDecimal.ONE);
        changed.add(new Account(id, before.version(), Funds.of(funds.currency(), more)));
      }
    }
    changed.forEach(books::overwrite);
    store(position, position, books, changed);
    end(position);
  }

  /**
   * Makes this server read-only, and returns its successor, which lacks the last commits. The
   * successor draws their positions, versions and tickets again.
   */
  Database failOver(int lostCommits) {
    replaced = true;
    List<State> kept = states.subList(0, Math.max(1, states.size() - lostCommits));
    Database next = new Database(world, fleet.afterFailover(world), kept);
    for (State state : kept) {
      next.log.put(state.position, log.getOrDefault(state.position, List.of()));
      next.lastDrawn = Math.max(next.lastDrawn, state.position);
    }
    next.lastEnded = next.lastDrawn;
    next.store(0, next.latest().flushedAt, next.latest().books, List.of());
    return next;
  }

  /** Stands for a statement that changes no account, and still uses up a position. */
  void writeElsewhere() {
    checkPrimary();
    lastEnded = ++lastDrawn;
  }

  /** As {@code pg_current_snapshot}, it lists nothing beyond the highest position that ended. */
  public Snapshot snapshot() {
    return new Snapshot(lastEnded + 1, ImmutableSortedSet.copyOf(running.headSet(lastEnded)));
  }

  List<Line> lines(List<Snapshot.Span> spans) {
    List<Line> lines = new ArrayList<>();
    spans.forEach(span -> log.subMap(span.first(), span.end()).values().forEach(lines::addAll));
    return lines;
  }

  long flushedAt() {
    return latest().flushedAt;
  }

  int rank() {
    return latest().rank;
  }

  Row row(AccountId id) {
    return latest().rows.getOrDefault(id, new Row(Account.absent(id, 0), 0));
  }

  /** The next ids that exist, in order. */
  List<String> idsAfter(String last, int limit) {
    return latest().rows.keySet().stream()
        .filter(id -> row(id).account().exists() && id.value().compareTo(last) > 0)
        .map(AccountId::value)
        .sorted()
        .limit(limit)
        .toList();
  }

  @Override
  public String toString() {
    return "the server of timeline " + fleet.timeline;
  }

  /** Some lines can't be read, and then only their floors outdate a near entry. */
  private Line line(long position, Account state) {
    boolean unreadable = !world.isCalm() && world.dice.chance(0.1);
    return new Line(
        position,
        new Change(state.id().value(), state.version()),
        unreadable ? null : state.json());
  }

  private MemoryBooks nextBooks() {
    return latest().books.next(Instant.EPOCH.plusNanos(world.scheduler.now()));
  }

  private void store(long position, long flushedAt, MemoryBooks books, List<Account> changed) {
    Map<AccountId, Row> rows = new HashMap<>(latest().rows);
    changed.forEach(account -> rows.put(account.id(), new Row(account, position)));
    int rank =
        world.checker.commit(world.scheduler.now(), Maps.transformValues(rows, Row::account));
    states.add(new State(rank, position, flushedAt, books, rows));
    world.trace(
        world.servers, () -> "state %d at position %d: %s".formatted(rank, position, changed));
  }

  private void end(long position) {
    running.remove(position);
    lastEnded = Math.max(lastEnded, position);
  }

  private State latest() {
    return states.get(states.size() - 1);
  }

  private void checkPrimary() {
    if (replaced) {
      throw Problem.DATABASE_UNAVAILABLE.because("The simulated server is read-only.");
    }
  }
}
