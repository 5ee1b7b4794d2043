package org.balanceservice.ledger.commit;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.commit.AccountSink.Busy;
import org.balanceservice.ledger.commit.AccountSink.Commit;
import org.balanceservice.ledger.commit.AccountSink.Failed;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.commit.GroupFailure.Reason;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Receipt;
import org.balanceservice.ledger.rules.Work;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.UncategorizedSQLException;

/** Seeded groups against a database that refuses, holds and loses some of their commands. */
class AccountWriterTest {
  /** What the database does with a command. It is the start of the command's account id. */
  private enum Trait {
    PLAIN,
    ROW_HELD,
    CREATION_HELD,
    REFUSED,
    LOSES_A_RACE,
    ALWAYS_DUPLICATE,
    OUTAGE,
    COMMITS_UNHEARD,
    LOST_AT_COMMIT
  }

  private static final List<Trait> SURVIVABLE = List.of(Trait.values()).subList(1, 6);

  private final ManualTime time = new ManualTime();
  private final List<Command> committed = new ArrayList<>();
  private final Set<Command> raced = new HashSet<>();
  private final List<Locking> attempts = new ArrayList<>();
  private final AccountWriter writer = new AccountWriter(this::transaction, time);
  private int lockTimeouts;
  private int next;

  @Test
  void eachCommandGetsWhatItWouldGetAlone() {
    for (int seed = 0; seed < 2_000; seed++) {
      List<Command> group = group(new Random(seed), SURVIVABLE);
      List<Result> results = commit(group).results();

      for (int i = 0; i < group.size(); i++) {
        Class<?> expected =
            switch (trait(group.get(i))) {
              case PLAIN, LOSES_A_RACE -> Accepted.class;
              case ROW_HELD, CREATION_HELD -> Busy.class;
              default -> Refused.class;
            };
        assertThat(results.get(i)).as("seed %d, %s", seed, group.get(i)).isInstanceOf(expected);
      }
    }
  }

  @Test
  void whateverFailsEachResultIsTrue() {
    int splitOutcomes = 0;
    for (int seed = 0; seed < 2_000; seed++) {
      List<Command> group = group(new Random(seed), List.of(Trait.values()));
      Commit commit = commit(group);

      assertThat(commit.results()).hasSameSizeAs(group);
      assertThat(group.stream().filter(committed::contains)).containsExactlyElementsOf(committed);
      List<AccountId> accepted = new ArrayList<>();
      for (int i = 0; i < group.size(); i++) {
        Result result = commit.results().get(i);
        if (!(result instanceof Failed failed && failed.refusal().detail().contains("may have"))) {
          assertThat(committed.contains(group.get(i)))
              .as("seed %d, %s", seed, result)
              .isEqualTo(result instanceof Accepted);
        }
        if (result instanceof Accepted) {
          accepted.add(account(group.get(i)));
        }
      }
      assertThat(commit.changed()).extracting(Account::id).isEqualTo(accepted);
      assertThat(commit.applied()).isEqualTo(accepted.size());
      if (!accepted.isEmpty() && commit.results().stream().anyMatch(Failed.class::isInstance)) {
        splitOutcomes++;
      }
    }
    assertThat(splitOutcomes).isGreaterThan(100);
  }

  @Test
  void anOutageIsMetOnce() {
    commit(
        List.of(
            command(Trait.REFUSED),
            command(Trait.OUTAGE),
            command(Trait.OUTAGE),
            command(Trait.OUTAGE)));
    assertThat(attempts).as("all, the first two, and each of those").hasSize(4);
  }

  @Test
  void aRowThatStaysHeldIsWaitedForOnceAndOtherRowsStillAre() {
    Command held = command(Trait.ROW_HELD);
    for (int group = 0; group < 1_000; group++) {
      commit(List.of(command(Trait.PLAIN), held));
      time.pass(Duration.ofMillis(20));
    }
    assertThat(lockTimeouts).isEqualTo(1);
    assertThat(attempts).containsExactly(Locking.WAIT);
  }

  private Commit commit(List<Command> group) {
    committed.clear();
    attempts.clear();
    return writer.commit(1, group);
  }

  private List<Command> group(Random random, List<Trait> faults) {
    time.pass(Duration.ofMillis(random.nextInt(1_500)));
    double share = random.nextDouble() / 2;
    return IntStream.rangeClosed(0, random.nextInt(40))
        .mapToObj(
            n ->
                random.nextDouble() < share
                    ? faults.get(random.nextInt(faults.size()))
                    : Trait.PLAIN)
        .map(this::command)
        .toList();
  }

  private Commit transaction(
      long timeline, List<? extends Work> group, Locking locking, Set<AccountId> knownHeld) {
    attempts.add(locking);
    List<Result> results = new ArrayList<>();
    List<Command> applied = new ArrayList<>();
    for (Work work : group) {
      Command command = (Command) work;
      if (isSkipped(command, locking, knownHeld)) {
        results.add(new Busy(account(command)));
      } else {
        results.add(new Accepted(new Receipt(List.of(), null, null, false, false)));
        applied.add(command);
      }
    }
    applied.forEach(command -> store(command, locking));
    committed.addAll(applied);
    if (applied.stream().anyMatch(command -> trait(command) == Trait.COMMITS_UNHEARD)) {
      throw failure(Reason.UNKNOWN_OUTCOME, "08006");
    }
    List<Account> changed = applied.stream().map(each -> Account.absent(account(each), 1)).toList();
    return new Commit(results, changed, applied.size());
  }

  private static boolean isSkipped(Command command, Locking locking, Set<AccountId> knownHeld) {
    return trait(command) == Trait.ROW_HELD
        ? locking != Locking.WAIT || knownHeld.contains(account(command))
        : trait(command) == Trait.CREATION_HELD && locking == Locking.SKIP_HELD_AND_ABSENT;
  }

  private void store(Command command, Locking locking) {
    switch (trait(command)) {
      case ROW_HELD, CREATION_HELD -> {
        lockTimeouts++;
        time.pass(Duration.ofMillis(locking == Locking.WAIT ? 50 : 5));
        throw failure(Reason.LOCKED, "55P03");
      }
      case LOSES_A_RACE -> {
        if (raced.add(command)) {
          throw failure(Reason.DUPLICATE, "23505");
        }
      }
      case ALWAYS_DUPLICATE -> throw failure(Reason.DUPLICATE, "23505");
      case REFUSED -> throw failure(Reason.REFUSED, "23503");
      case OUTAGE -> throw failure(Reason.OUTAGE, "08006");
      case LOST_AT_COMMIT -> throw failure(Reason.UNKNOWN_OUTCOME, "08006");
      case PLAIN, COMMITS_UNHEARD -> {}
    }
  }

  private static GroupFailure failure(Reason reason, String state) {
    return new GroupFailure(
        reason, new UncategorizedSQLException("", "", new SQLException("No", state)));
  }

  private Command command(Trait trait) {
    AccountId id = new AccountId(trait + ":" + next++);
    return new Command.Adjust(id, BigDecimal.ONE, null, Preconditions.NONE, Memo.NONE);
  }

  private static AccountId account(Command command) {
    return command.accounts().get(0);
  }

  private static Trait trait(Command command) {
    return Trait.valueOf(account(command).value().split(":", 2)[0]);
  }
}
