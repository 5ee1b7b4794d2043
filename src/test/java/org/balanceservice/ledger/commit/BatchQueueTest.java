package org.balanceservice.ledger.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.balanceservice.ledger.commit.AccountSink.Accepted;
import org.balanceservice.ledger.commit.AccountSink.Decided;
import org.balanceservice.ledger.commit.AccountSink.Failed;
import org.balanceservice.ledger.commit.AccountSink.Refused;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Receipt;
import org.balanceservice.ledger.rules.Sequence;
import org.junit.jupiter.api.Test;

/** Batches over a write queue that a seed drives. */
class BatchQueueTest {
  private static final int SLICE = 20;

  private record Sent(Sequence slice, CompletableFuture<Result> answer) {}

  private final ManualTime time = new ManualTime();
  private final List<Sent> unsettled = new ArrayList<>();
  private final BatchQueue queue = new BatchQueue(this::enqueue, SLICE, time);
  private final List<Command> applied = new ArrayList<>();
  private int next;

  @Test
  void eachCommandIsAppliedOnceAndInOrderOrItsResultSaysWhyNot() {
    Set<String> seen = new HashSet<>();
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      Map<Sequence, CompletableFuture<List<Result>>> batches = new LinkedHashMap<>();
      for (int i = 0; i < 4; i++) {
        var batch =
            new Sequence(
                Stream.generate(() -> command(anyAccount(random)))
                    .limit(1 + random.nextInt(100))
                    .toList(),
                false);
        batches.put(batch, queue.submit(batch));
      }
      while (!unsettled.isEmpty()) {
        assertThat(unsettled.stream().mapToInt(sent -> sent.slice.size()).sum())
            .isLessThanOrEqualTo(2 * SLICE);
        settle(unsettled.remove(random.nextInt(unsettled.size())));
      }
      batches.forEach(
          (batch, answer) -> {
            List<String> expected = new ArrayList<>();
            for (Command command : batch.commands()) {
              expected.add(expected.contains("held") ? "not tried" : account(command));
            }
            if (expected.get(0).equals("held")) {
              assertThat(answer).isCompletedExceptionally();
            } else {
              assertThat(answer.getNow(null).stream().map(BatchQueueTest::outcome))
                  .containsExactlyElementsOf(expected);
            }
            assertThat(applied.stream().filter(batch.commands()::contains))
                .containsExactlyElementsOf(
                    IntStream.range(0, expected.size())
                        .filter(i -> expected.get(i).equals("free"))
                        .mapToObj(batch.commands()::get)
                        .toList());
            seen.addAll(expected);
          });
      applied.clear();
    }
    assertThat(seen).containsExactlyInAnyOrder("free", "refused", "held", "not tried");
  }

  @Test
  void aSmallBatchDoesNotWaitForTheEndOfLargeOnes() {
    var large = List.of(queue.submit(free(1000)), queue.submit(free(1000)));
    var small = queue.submit(free(1));

    for (int i = 0; i < 3; i++) {
      settle(unsettled.remove(0));
    }

    assertThat(small).isCompleted();
    assertThat(large).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void aFloodIsShedAndASlowDatabaseGetsNoMoreOfABatchThatIsOld() {
    var first = queue.submit(free(BatchQueue.MAX_WAITING));
    assertThatThrownBy(() -> queue.submit(free(1))).hasMessageContaining("Too many batches");

    time.pass(Duration.ofSeconds(21));
    settle(unsettled.remove(0));

    assertThat(unsettled).isEmpty();
    assertThat(first.getNow(null))
        .hasSize(BatchQueue.MAX_WAITING)
        .filteredOn(Accepted.class::isInstance)
        .hasSize(SLICE);
    assertThat(queue.submit(free(1))).isNotDone();
  }

  private CompletableFuture<Result> enqueue(Sequence slice, boolean waitsForLocks) {
    assertThat(waitsForLocks).isEqualTo(slice.size() == 1);
    Sent sent = new Sent(slice, new CompletableFuture<>());
    unsettled.add(sent);
    return sent.answer;
  }

  /**
   * As the database would: a held account cuts a slice short, and a refusal rolls all of it back.
   */
  private void settle(Sent sent) {
    List<Command> first =
        sent.slice.commands().stream()
            .takeWhile(command -> !account(command).equals("held"))
            .toList();
    if (first.isEmpty()) {
      sent.answer.completeExceptionally(Problem.ACCOUNT_BUSY.because("held"));
    } else if (first.stream().anyMatch(command -> account(command).equals("refused"))) {
      sent.answer.completeExceptionally(Problem.DATABASE_REFUSED.because("refused"));
    } else {
      applied.addAll(first);
      sent.answer.complete(
          new Decided(
              Collections.nCopies(
                  first.size(), new Accepted(new Receipt(List.of(), null, null, false, false)))));
    }
  }

  private static String outcome(Result result) {
    if (result instanceof Failed failed) {
      return failed.refusal().problem() == Problem.ACCOUNT_BUSY ? "held" : "not tried";
    }
    return result instanceof Refused ? "refused" : "free";
  }

  private static String anyAccount(Random random) {
    int dice = random.nextInt(200);
    return dice == 0 ? "held" : dice < 6 ? "refused" : "free";
  }

  private Sequence free(int size) {
    return new Sequence(Stream.generate(() -> command("free")).limit(size).toList(), false);
  }

  private Command command(String account) {
    return new Command.Adjust(
        new AccountId(account), BigDecimal.valueOf(++next), null, Preconditions.NONE, Memo.NONE);
  }

  private static String account(Command command) {
    return command.accounts().get(0).value();
  }
}
