package org.balanceservice.ledger.commit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.commit.AccountSink.AwaitsExpiry;
import org.balanceservice.ledger.commit.AccountSink.Busy;
import org.balanceservice.ledger.commit.AccountSink.Failed;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Receipt;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Sequence;
import org.balanceservice.ledger.rules.Work;
import org.balanceservice.support.Spans;
import org.junit.jupiter.api.Test;

/** The queue in virtual time, in steps of one pause, over a database that a seed drives. */
class WriteQueueTest {
  private static final int PLACES = 400;
  private static final String ACCEPTED = "accepted";

  private final ManualTime time = new ManualTime();
  private final Queue<Runnable> writer = new ArrayDeque<>();
  private final List<Runnable> afterAPause = new ArrayList<>();
  private final List<Runnable> settlings = new ArrayList<>();
  private final WriteQueue queue =
      new WriteQueue(this::write, PLACES, writer::add, afterAPause::add, time, Spans.NONE);

  private final Set<String> held = new HashSet<>();
  private final Multiset<Command> tried = HashMultiset.create();
  private final Multiset<Command> applied = HashMultiset.create();
  private int groupsOfDueHolds;
  private int next;

  private record Sent(Command command, CompletableFuture<String> outcome) {}

  @Test
  void everyCommandIsAnsweredOnceAndTruly() {
    Multiset<String> seen = HashMultiset.create();
    List<String> accounts = List.of("a", "b", "c", "refused", "failed", "table");
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      List<Sent> sent = new ArrayList<>();
      for (int step = 0; step < 300; step++) {
        String account = accounts.get(random.nextInt(accounts.size()));
        if (random.nextInt(12) == 0 && !held.add(account)) {
          held.remove(account);
        }
        sent.addAll(send(account, random.nextInt(50) == 0 ? 300 : random.nextInt(4)));
        if (random.nextInt(200) == 0) {
          time.pass(Duration.ofSeconds(6));
        }
        step();
      }
      steps(Duration.ofSeconds(3));

      for (Sent one : sent) {
        String outcome = one.outcome.getNow("unanswered");
        seen.add(outcome);
        assertThat(applied.count(one.command))
            .as("seed %d: %s", seed, outcome)
            .isEqualTo(outcome.equals(ACCEPTED) ? 1 : 0);
      }
      assertThat(afterAPause).as("an idle queue sets no timer").isEmpty();
    }
    assertThat(seen.elementSet())
        .containsExactlyInAnyOrder(
            ACCEPTED, "account_busy", "overloaded", "database_refused", "internal_error");
    List<Sent> full = send("free", PLACES);
    steps(Duration.ofSeconds(1));
    assertThat(outcomes(full)).as("no place was lost").containsOnly(ACCEPTED);
  }

  @Test
  void aFloodOfWritesToAHeldAccountDelaysNoOtherAndIsNotTriedOverAndOver() {
    held.add("fees");
    List<Sent> flood = new ArrayList<>();
    for (int step = 0; step < 250; step++) {
      flood.addAll(send("fees", 10));
      List<Sent> others = send("other", 5);
      step();
      assertThat(outcomes(others)).containsOnly(ACCEPTED);
    }
    assertThat(flood.stream().mapToInt(sent -> tried.count(sent.command)).sum())
        .isLessThanOrEqualTo(flood.size() + 250);
  }

  @Test
  void aShortLockIsWaitedOutAlsoBesideAFlood() {
    held.addAll(List.of("fees", "brief"));
    send("fees", PLACES / 2);
    step();
    List<Sent> patient = send("brief", 20);
    steps(Duration.ofSeconds(1));
    assertThat(outcomes(patient)).containsOnly("unanswered");

    held.remove("brief");
    steps(WriteQueue.PAUSE.multipliedBy(3));
    assertThat(outcomes(patient)).containsOnly(ACCEPTED);
  }

  @Test
  void theServicesOwnCommandDoesNotWaitForALock() {
    held.add("a");
    CompletableFuture<String> outcome = outcome(queue.tryOnce(command("a")));
    step();
    assertThat(outcome).isCompletedWithValue("account_busy");
  }

  @Test
  void aDebitWaitsWhileDueHoldsAreBeingReleasedButNotForEver() {
    groupsOfDueHolds = 1_000;
    List<Sent> patient = send("due", 1);
    steps(Duration.ofSeconds(21));
    assertThat(outcomes(patient)).containsOnly(ACCEPTED);

    groupsOfDueHolds = Integer.MAX_VALUE;
    List<Sent> late = send("due", 1);
    steps(Duration.ofSeconds(41));
    assertThat(outcomes(late)).containsOnly("account_busy");
  }

  @Test
  void aCallerWhoWritesAgainAsSoonAsAnsweredIsNotDelayed() {
    var quick =
        new WriteQueue(
            commands ->
                CompletableFuture.completedFuture(commands.stream().map(this::decide).toList()),
            PLACES,
            writer::add,
            afterAPause::add,
            time,
            Spans.NONE);

    var second = quick.submit(command("a")).thenCompose(first -> quick.submit(command("a")));
    step();

    assertThat(second).isCompleted();
    assertThat(time.waits).isZero();
  }

  @Test
  void aLargeSliceGivesWayToSingleWritesOnceAndNoMore() {
    List<Integer> legsOfGroups = new ArrayList<>();
    var mixed =
        new WriteQueue(
            group -> {
              legsOfGroups.add(group.stream().mapToInt(Work::size).sum());
              return new CompletableFuture<>();
            },
            PLACES,
            writer::add,
            afterAPause::add,
            time,
            Spans.NONE);
    Sequence slice = new Sequence(Collections.nCopies(2_000, command("a")), false);
    var unused = List.of(mixed.enqueue(slice, false), mixed.enqueue(slice, false));
    writer.remove().run();

    for (int turn = 0; turn < 3; turn++) {
      assertThat(mixed.submit(command("b"))).isNotDone();
      writer.remove().run();
    }

    assertThat(legsOfGroups).containsExactly(2_000, 1, 2_000);
    assertThat(time.waits).as("no group gathers while a slice waits").isZero();
  }

  private CompletableFuture<List<Result>> write(List<Work> commands) {
    List<Result> results = commands.stream().map(this::decide).toList();
    CompletableFuture<List<Result>> settled = new CompletableFuture<>();
    settlings.add(() -> settled.complete(results));
    return settled;
  }

  private Result decide(Work work) {
    Command command = (Command) work;
    tried.add(command);
    AccountId account = command.accounts().get(0);
    if (held.contains(account.value())) {
      return new Busy(account.value().equals("table") ? null : account);
    } else if (account.value().equals("refused")) {
      return new Refused(Problem.DATABASE_REFUSED.because("No."));
    } else if (account.value().equals("failed")) {
      return new Failed(Problem.INTERNAL_ERROR.because("No."));
    } else if (account.value().equals("due") && groupsOfDueHolds-- > 0) {
      return new AwaitsExpiry(account);
    }
    applied.add(command);
    return new Accepted(new Receipt(List.of(), null, null, false, false));
  }

  private void steps(Duration duration) {
    for (long left = duration.dividedBy(WriteQueue.PAUSE); left > 0; left--) {
      step();
    }
  }

  /** Commits all that is queued, settles it, and lets one pause pass. */
  private void step() {
    while (!writer.isEmpty()) {
      writer.remove().run();
    }
    runAll(settlings);
    time.pass(WriteQueue.PAUSE);
    runAll(afterAPause);
  }

  private static void runAll(List<Runnable> tasks) {
    List<Runnable> due = List.copyOf(tasks);
    tasks.clear();
    due.forEach(Runnable::run);
  }

  private List<Sent> send(String account, int count) {
    return Stream.generate(() -> command(account))
        .limit(count)
        .map(command -> new Sent(command, outcome(queue.submit(command))))
        .toList();
  }

  private Command command(String account) {
    return new Command.Adjust(
        new AccountId(account), BigDecimal.valueOf(++next), null, Preconditions.NONE, Memo.NONE);
  }

  private static CompletableFuture<String> outcome(CompletableFuture<Receipt> answer) {
    return answer
        .thenApply(receipt -> ACCEPTED)
        .exceptionally(failure -> ((Refusal) failure.getCause()).problem().code());
  }

  private static List<String> outcomes(List<Sent> sent) {
    return sent.stream().map(one -> one.outcome.getNow("unanswered")).toList();
  }
}
