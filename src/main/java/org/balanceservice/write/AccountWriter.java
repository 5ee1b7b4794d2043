package org.balanceservice.write;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.balanceservice.account.Command;
import org.balanceservice.account.Refusal;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.springframework.stereotype.Component;

/** Commits groups of commands, and keeps one held account from delaying the others. */
@Component
final class AccountWriter implements AccountSink {
  private static final Duration SKIP_HELD_FOR = Duration.ofSeconds(1);
  private static final Duration LONGEST_SEARCH = Duration.ofMillis(100);

  private final Database database;
  private final PostingStore store;
  private long skipHeldUntil = System.nanoTime();

  AccountWriter(Database database, PostingStore store) {
    this.database = database;
    this.store = store;
  }

  /**
   * Waiting for a row is fair between instances that share a busy account, so that comes first. A
   * row that stays held, as by an operator's open transaction, is then skipped.
   */
  @Override
  public Commit commit(long timeline, List<Command> commands) {
    if (System.nanoTime() - skipHeldUntil >= 0) {
      Optional<Commit> commit = attempt(timeline, commands, Locking.WAIT);
      if (commit.isPresent()) {
        return commit.get();
      }
      skipHeldUntil = System.nanoTime() + SKIP_HELD_FOR.toNanos();
    }
    return commitAroundHeld(timeline, commands, System.nanoTime() + LONGEST_SEARCH.toNanos());
  }

  /**
   * What conflicts even when held rows are skipped is a creation, and halving the group finds it.
   * Each step can cost a lock timeout, so past the deadline the creations are left for later.
   */
  private Commit commitAroundHeld(long timeline, List<Command> commands, long deadline) {
    boolean late = System.nanoTime() - deadline >= 0;
    Optional<Commit> whole =
        attempt(timeline, commands, late ? Locking.SKIP_HELD_AND_ABSENT : Locking.SKIP_HELD);
    if (whole.isPresent()) {
      return whole.get();
    } else if (late || commands.size() == 1) {
      return new Commit(Collections.nCopies(commands.size(), new Busy()), List.of(), 0);
    }
    int half = commands.size() / 2;
    Commit first = commitAroundHeld(timeline, commands.subList(0, half), deadline);
    Commit second = commitAroundHeld(timeline, commands.subList(half, commands.size()), deadline);
    return new Commit(
        concat(first.results(), second.results()),
        concat(first.changed(), second.changed()),
        first.applied() + second.applied());
  }

  /** Empty if the transaction met a conflict and was rolled back. */
  private Optional<Commit> attempt(long timeline, List<Command> commands, Locking locking) {
    try {
      return Optional.of(
          database.transaction(
              Pool.WRITES,
              timeline,
              transaction -> {
                WorkingBooks books = store.open(transaction, commands, locking);
                List<Result> results = commands.stream().map(each -> decide(each, books)).toList();
                transaction.endWith(store.store(transaction.trip(), books));
                return new Commit(results, List.copyOf(books.after.values()), books.applied());
              }));
    } catch (RuntimeException e) {
      if (PostingStore.isConflict(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static Result decide(Command command, WorkingBooks books) {
    try {
      return books.hasAllOf(command) ? new Accepted(books.apply(command)) : new Busy();
    } catch (Refusal refusal) {
      return new Refused(refusal);
    }
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
