package org.balanceservice.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.balanceservice.cache.Tier;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;

/**
 * Judges answers for strict serializability. It knows every state that the database has had, by
 * rank. A failover is one more state, in which accounts may have gone back.
 *
 * <p>An answer must show one state, of no lower rank than any that was shown when its request
 * began. Where several fit it counts as the lowest, which leaves later answers the most room.
 */
final class Checker {
  /** An age is measured by clocks that drift, and that overlook the shortest suspends. */
  private static final Duration AGE_TOLERANCE = Duration.ofMillis(100);

  /** When a request began, and the highest rank shown by then. */
  record Start(long at, int shown) {}

  private record State(long since, Map<AccountId, Account> accounts) {
    Account of(AccountId id) {
      return accounts.getOrDefault(id, Account.absent(id, 0));
    }

    /** The gate tells no version, so its answer stands for any absence. */
    boolean holds(Shown reading) {
      Account held = of(reading.account().id());
      return reading.tier() == Tier.BLOOM ? !held.exists() : held.equals(reading.account());
    }
  }

  private final List<State> states = new ArrayList<>(List.of(new State(0, Map.of())));
  private int shown;

  /** Takes the database's next state, and returns its rank. */
  int commit(long now, Map<AccountId, Account> accounts) {
    states.add(new State(now, accounts));
    return states.size() - 1;
  }

  Start start(long now) {
    return new Start(now, shown);
  }

  /** Judges an answer that was decided on the state of this rank. */
  void check(Start start, int rank, Duration lease) {
    checkOrder(start, rank, lease, "state " + rank);
    shown = Math.max(shown, rank);
  }

  /** Judges a read by an instance with this lease. */
  void check(Start start, List<Shown> readings, Duration lease) {
    if (readings.stream().allMatch(reading -> reading.ageSeconds().isPresent())) {
      readings.forEach(reading -> checkAge(start, reading));
      return;
    }
    IntPredicate fits = rank -> readings.stream().allMatch(states.get(rank)::holds);
    int latest = latest(fits);
    List<Account> accounts = readings.stream().map(Shown::account).toList();
    if (latest < 0) {
      readings.forEach(reading -> latestWith(start, reading));
      throw violation("Torn batch", start, accounts);
    }
    checkOrder(start, latest, lease, accounts);
    int lowest = start.shown;
    while (!fits.test(lowest)) {
      lowest++;
    }
    shown = Math.max(shown, lowest);
  }

  /** The accounts in which what has been shown since then differs. */
  List<AccountId> shownSince(Start start) {
    State before = states.get(start.shown);
    return states.get(shown).accounts.values().stream()
        .filter(account -> !account.equals(before.of(account.id())))
        .map(Account::id)
        .toList();
  }

  private void checkOrder(Start start, int rank, Duration lease, Object answer) {
    if (rank < start.shown) {
      throw violation("Went back", start, answer);
    } else if (outdatedFor(start, rank) > lease.toNanos()) {
      throw violation("Outdated for more than a lease", start, answer);
    }
  }

  /** Under max-stale, each account owes only the age that it states. */
  private void checkAge(Start start, Shown reading) {
    Duration age = AGE_TOLERANCE.plusSeconds(reading.ageSeconds().getAsLong());
    if (outdatedFor(start, latestWith(start, reading)) > age.toNanos()) {
      throw violation("Understated age", start, reading.account());
    }
  }

  private int latestWith(Start start, Shown reading) {
    int latest = latest(rank -> states.get(rank).holds(reading));
    if (latest < 0) {
      throw violation("Invented value", start, reading.account());
    }
    return latest;
  }

  private int latest(IntPredicate fits) {
    int rank = states.size() - 1;
    while (rank >= 0 && !fits.test(rank)) {
      rank--;
    }
    return rank;
  }

  private long outdatedFor(Start start, int rank) {
    return rank + 1 < states.size() ? start.at - states.get(rank + 1).since : 0;
  }

  private static AssertionError violation(String what, Start start, Object answer) {
    return new AssertionError("%s: %s in answer to %s".formatted(what, answer, start));
  }
}
