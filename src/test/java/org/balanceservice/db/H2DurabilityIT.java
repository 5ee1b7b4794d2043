package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.commit.WriteQueue;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.convert.DurationStyle;

/** The embedded database loses nothing that was acknowledged, and its file follows its data. */
class H2DurabilityIT {
  private static final int WRITERS = 8;
  private static final int KILLS = 3;
  private static final Duration STEADY_FOR =
      DurationStyle.detectAndParse(System.getProperty("h2.duration", "10s"));

  /** Bounds the rate, and with it the slack that a fast disk would need. */
  private static final Duration PAUSE = Duration.ofMillis(2);

  /** Each write adds a row of history, with its index entries. */
  private static final long BYTES_PER_WRITE = 1_000;

  /** Pages that were replaced too lately to be overwritten. */
  private static final long SLACK_BYTES = 32 << 20;

  @Test
  void killRightAfterAcknowledgementsLosesNone() {
    var acknowledged = new AtomicLongArray(WRITERS);
    try (ServiceProcess service = Setup.of().startProcess()) {
      Api api = service.api();
      IntStream.range(0, WRITERS).forEach(i -> api.put("writer-" + i, "1").expect(201));
      for (int round = 0; round < KILLS; round++) {
        long goal = acknowledged.get(0) + 50;
        var writers =
            Waits.inBackground(
                () -> Waits.atOnce(WRITERS, i -> creditUntilKilled(api, i, acknowledged)));
        Waits.until(() -> acknowledged.get(0) >= goal);

        service.process().kill();
        writers.join();
        service.restart();

        for (int i = 0; i < WRITERS; i++) {
          String id = "writer-" + i;
          long last = acknowledged.get(i);
          Answer found = api.get(id).expect(200);
          assertThat(found.version()).isBetween(last, last + 1);
          assertThat(found.balance()).isEqualTo(found.version() + ".00");
          assertThat(api.history(id).json().at("/changes/0/version").asLong())
              .isEqualTo(found.version());
          assertThat(credit(api, i, last + 1).expect(200).version())
              .as("a repeat settles the write that was under way")
              .isEqualTo(acknowledged.incrementAndGet(i));
        }
      }
    }
  }

  /** Lone writes are the worst case, since each has a sync of its own. */
  @Test
  void fileFollowsTheDataUnderSteadyWrites(@TempDir Path directory) throws IOException {
    Random random = new Random(1);
    try (ServiceContext service = Setup.of(Setup.h2In(directory)).start()) {
      WriteQueue queue = service.bean(WriteQueue.class);
      long writes = 0;
      List<Long> excess = new ArrayList<>();
      for (int tenth = 1; tenth <= 10; tenth++) {
        long end = System.nanoTime() + STEADY_FOR.toNanos() / 10;
        for (; System.nanoTime() - end < 0; writes++) {
          set(queue, random.nextInt(10_000), writes).join();
          Unchecked.sleep(PAUSE);
        }
        long size = Files.size(directory.resolve("balance.mv.db"));
        System.out.printf("After %d writes the H2 file has %.1f MB%n", writes, size / 1e6);
        excess.add(size - writes * BYTES_PER_WRITE);
      }
      assertThat(writes).isPositive();
      assertThat(excess).allMatch(bytes -> bytes < SLACK_BYTES);
    }
  }

  private static CompletableFuture<?> set(WriteQueue queue, int account, long balance) {
    return queue.submit(
        new Command.SetBalance(
            new AccountId("id-" + account),
            BigDecimal.valueOf(balance),
            null,
            null,
            null,
            Preconditions.NONE,
            Memo.NONE));
  }

  private static IllegalStateException creditUntilKilled(
      Api api, int writer, AtomicLongArray acknowledged) {
    try {
      while (true) {
        Answer answer = credit(api, writer, Math.max(1, acknowledged.get(writer)) + 1);
        if (answer.status() != 503) {
          acknowledged.set(writer, answer.expect(200).version());
        }
      }
    } catch (IllegalStateException killed) {
      return killed;
    }
  }

  private static Answer credit(Api api, int writer, long toVersion) {
    return api.adjust("writer-" + writer, "1", "to-" + toVersion);
  }
}
