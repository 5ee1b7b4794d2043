package org.balanceservice.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WorkerTest {
  @Test
  void aRepeatingTaskOutlivesAnError() {
    AtomicInteger runs = new AtomicInteger();
    try (Worker worker = new Worker("worker-test")) {
      worker.every(
          Duration.ofMillis(1),
          () -> {
            runs.incrementAndGet();
            throw new OutOfMemoryError("thrown on purpose");
          });

      await().atMost(Duration.ofMinutes(1)).until(() -> runs.get() > 1);
    }
  }

  @Test
  void onlyEveryRunsBeforeItsFirstPause() {
    Queue<String> runs = new ConcurrentLinkedQueue<>();
    try (Worker worker = new Worker("worker-test")) {
      worker.afterEvery(Duration.ofDays(1), () -> runs.add("afterEvery"));
      worker.every(Duration.ofDays(1), () -> runs.add("every"));

      await().atMost(Duration.ofMinutes(1)).until(() -> runs.contains("every"));
    }

    assertThat(runs).containsExactly("every");
  }
}
