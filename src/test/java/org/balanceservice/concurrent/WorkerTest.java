package org.balanceservice.concurrent;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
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
}
