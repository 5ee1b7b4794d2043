package org.balanceservice.ledger.commit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.balanceservice.cache.freshness.Time;
import org.balanceservice.db.SqlFailure;
import org.balanceservice.ledger.commit.AccountSink.Busy;
import org.balanceservice.ledger.commit.AccountSink.Commit;
import org.balanceservice.ledger.commit.AccountSink.Failed;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.commit.GroupFailure.Reason;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Work;

/**
 * Commits groups of commands so that each command fails alone. A group that the database refuses or
 * holds up is halved until the command at fault is by itself.
 *
 * <p>Waiting for a row is fair between instances that share a busy account, so that comes first.
 * Once a wait has timed out, as behind an operator's open transaction, held rows are skipped.
 */
final class AccountWriter implements AccountSink {
  /** Runs one transaction, or throws {@link GroupFailure}. */
  interface Transactions {
    Commit run(long timeline, List<? extends Work> work, Locking locking, Set<AccountId> knownHeld);
  }

  /** After a lock timeout, no group waits for any row for this long. */
  private static final Duration SKIP_ALL_FOR = Duration.ofSeconds(1);

  /** An account that was found held is skipped until it is had, or nobody has asked this long. */
  private static final Duration REMEMBER_HELD_FOR = Duration.ofSeconds(2);

  /** Each halving can cost a lock timeout, so after this long the creations are left for later. */
  private static final Duration LONGEST_SEARCH = Duration.ofMillis(100);

  /** A try that follows a lost race sees the winner's row, so only a constraint fails them all. */
  private static final int TRIES_AT_A_DUPLICATE = 3;

  private final Transactions transactions;
  private final Time time;
  private final Map<AccountId, Long> lastFoundHeld = new HashMap<>();
  private long skipAllUntil;

  AccountWriter(Transactions transactions, Time time) {
    this.transactions = transactions;
    this.time = time;
    skipAllUntil = time.nanos();
  }

  @Override
  public Commit commit(long timeline, List<? extends Work> work) {
    long now = time.nanos();
    lastFoundHeld.values().removeIf(then -> now - then > REMEMBER_HELD_FOR.toNanos());
    Group group = new Group(timeline);
    group.commit(work, 1);
    return new Commit(group.results, List.copyOf(group.changed.values()), group.applied);
  }

  /** What has become of one group, in as many transactions as it takes. */
  private final class Group {
    final long timeline;
    final List<Result> results = new ArrayList<>();
    final Map<AccountId, Account> changed = new LinkedHashMap<>();
    int applied;
    OptionalLong searchEnds = OptionalLong.empty();
    boolean databaseIsLost;

    Group(long timeline) {
      this.timeline = timeline;
    }

    /** Adds a result for each item. */
    void commit(List<? extends Work> work, int tries) {
      if (databaseIsLost) {
        add(
            work,
            new Failed(
                Problem.DATABASE_UNAVAILABLE.because(
                    "The database did not answer. Nothing was changed.")));
        return;
      }
      Locking locking = locking();
      try {
        add(transactions.run(timeline, work, locking, lastFoundHeld.keySet()));
      } catch (GroupFailure failure) {
        if (failure.reason == Reason.LOCKED) {
          afterLockTimeout(work, locking);
        } else if (failure.reason == Reason.OUTAGE || failure.reason == Reason.UNKNOWN_OUTCOME) {
          databaseIsLost = true;
          add(work, failure.result());
        } else if (work.size() > 1) {
          halve(work);
        } else if (failure.reason == Reason.DUPLICATE && tries < TRIES_AT_A_DUPLICATE) {
          commit(work, tries + 1);
        } else if (work.get(0).commands().size() > 1 && SqlFailure.isLostRace(failure)) {
          // Each try may lose another race, and so the tries prove nothing.
          add(work, new Busy(null));
        } else {
          add(work, failure.result());
        }
      }
    }

    private void afterLockTimeout(List<? extends Work> work, Locking locking) {
      skipAllUntil = time.nanos() + SKIP_ALL_FOR.toNanos();
      if (searchEnds.isEmpty()) {
        searchEnds = OptionalLong.of(time.nanos() + LONGEST_SEARCH.toNanos());
      }
      if (locking == Locking.WAIT) {
        commit(work, 1);
      } else if (locking == Locking.SKIP_HELD && work.size() > 1) {
        halve(work);
      } else {
        add(work, new Busy(null));
      }
    }

    private void halve(List<? extends Work> work) {
      int half = work.size() / 2;
      commit(work.subList(0, half), 1);
      commit(work.subList(half, work.size()), 1);
    }

    private Locking locking() {
      long now = time.nanos();
      if (searchEnds.isEmpty()) {
        return now - skipAllUntil < 0 ? Locking.SKIP_HELD : Locking.WAIT;
      }
      return now - searchEnds.getAsLong() < 0 ? Locking.SKIP_HELD : Locking.SKIP_HELD_AND_ABSENT;
    }

    private void add(Commit commit) {
      results.addAll(commit.results());
      applied += commit.applied();
      for (Account account : commit.changed()) {
        changed.put(account.id(), account);
        lastFoundHeld.remove(account.id());
      }
      for (Result result : commit.results()) {
        if (result instanceof Busy busy && busy.account() != null) {
          lastFoundHeld.put(busy.account(), time.nanos());
        }
      }
    }

    private void add(List<? extends Work> work, Result result) {
      results.addAll(Collections.nCopies(work.size(), result));
    }
  }
}
