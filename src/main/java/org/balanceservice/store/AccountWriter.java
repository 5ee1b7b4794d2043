package org.balanceservice.store;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.balanceservice.account.AccountSink;
import org.balanceservice.account.Write;
import org.balanceservice.settings.BalanceSettings;
import org.springframework.stereotype.Component;

/** Commits groups of writes, and keeps one held account from delaying the others. */
@Component
final class AccountWriter implements AccountSink {
  /** Lock timeout, deadlock, serialisation failure and duplicate key, in both databases' codes. */
  private static final Set<String> CONFLICTS =
      Set.of("55P03", "HYT00", "40P01", "40001", "90131", "23505");

  private static final Duration SKIP_HELD_FOR = Duration.ofSeconds(1);
  private static final Duration LONGEST_SEARCH = Duration.ofMillis(100);

  private final Database database;
  private final IdempotencyKeys keys;
  private final Currency defaultCurrency;
  private long skipHeldUntil = System.nanoTime();

  AccountWriter(Database database, IdempotencyKeys keys, BalanceSettings settings) {
    this.database = database;
    this.keys = keys;
    this.defaultCurrency = settings.currency();
  }

  /**
   * Waiting for a row is fair between instances that share a busy account, so that comes first. A
   * row that stays held, as by an operator's open transaction, is then skipped.
   */
  @Override
  public Commit commit(List<Write> writes) {
    if (System.nanoTime() - skipHeldUntil >= 0) {
      Optional<Commit> commit = attempt(writes, Locking.WAIT);
      if (commit.isPresent()) {
        return commit.get();
      }
      skipHeldUntil = System.nanoTime() + SKIP_HELD_FOR.toNanos();
    }
    return commitAroundHeld(writes, System.nanoTime() + LONGEST_SEARCH.toNanos());
  }

  /**
   * What conflicts even when held rows are skipped is a creation, and halving the group finds it.
   * Each step can cost a lock timeout, so past the deadline the creations are left for later.
   */
  private Commit commitAroundHeld(List<Write> writes, long deadline) {
    boolean late = System.nanoTime() - deadline >= 0;
    Optional<Commit> whole =
        attempt(writes, late ? Locking.SKIP_HELD_AND_ABSENT : Locking.SKIP_HELD);
    if (whole.isPresent()) {
      return whole.get();
    } else if (late || writes.stream().map(Write::id).distinct().count() == 1) {
      return new Commit(Collections.nCopies(writes.size(), new Busy()), List.of(), List.of());
    }
    int half = writes.size() / 2;
    Commit first = commitAroundHeld(writes.subList(0, half), deadline);
    Commit second = commitAroundHeld(writes.subList(half, writes.size()), deadline);
    return new Commit(
        concat(first.results(), second.results()),
        concat(first.changed(), second.changed()),
        concat(first.reported(), second.reported()));
  }

  /** Empty if the transaction met a conflict and was rolled back. */
  private Optional<Commit> attempt(List<Write> writes, Locking locking) {
    try {
      WriteGroup group =
          new WriteGroup(new AccountTable(database.jdbc(Pool.WRITES)), keys, defaultCurrency);
      return Optional.of(database.change(Pool.WRITES, transaction -> group.run(writes, locking)));
    } catch (RuntimeException e) {
      if (Throwables.getCausalChain(e).stream()
          .anyMatch(
              cause ->
                  cause instanceof SQLException sql
                      && CONFLICTS.contains(String.valueOf(sql.getSQLState())))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
