package org.balanceservice.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FewThreadsTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int MAX_THREADS = 8;

  private final FewThreads threads = new FewThreads("test", 2, MAX_THREADS);
  private final CountDownLatch release = new CountDownLatch(1);
  private final AtomicInteger started = new AtomicInteger();

  @AfterEach
  void close() {
    release.countDown();
    threads.close();
  }

  @Test
  void tasksThatWaitWithoutSayingSoDoNotHoldUpTheRest() {
    for (int i = 0; i < MAX_THREADS; i++) {
      threads.execute(this::waitForRelease);
    }

    await().atMost(PATIENCE).until(() -> started.get() == MAX_THREADS);
  }

  @Test
  void tasksPastTheThreadLimitRunOnceAThreadIsFree() {
    Set<Thread> used = ConcurrentHashMap.newKeySet();
    for (int i = 0; i < 5 * MAX_THREADS; i++) {
      threads.execute(
          () -> {
            used.add(Thread.currentThread());
            FewThreads.aboutToWait();
            waitForRelease();
          });
    }
    await().atMost(PATIENCE).until(() -> started.get() == MAX_THREADS);

    release.countDown();

    await().atMost(PATIENCE).until(() -> started.get() == 5 * MAX_THREADS);
    assertThat(used).hasSize(MAX_THREADS);
  }

  @Test
  void noTaskIsLeftBehindWhileThreadsFallAsleep() {
    Random random = new Random(1);
    for (int round = 0; round < 5_000; round++) {
      CountDownLatch done = new CountDownLatch(1 + random.nextInt(12));
      for (long left = done.getCount(); left > 0; left--) {
        boolean waits = random.nextBoolean();
        threads.execute(
            () -> {
              if (waits) {
                FewThreads.aboutToWait();
              }
              done.countDown();
            });
      }

      assertThat(Uninterruptibles.awaitUninterruptibly(done, PATIENCE)).isTrue();
    }
  }

  @Test
  void aBacklogThatNeverClearsRestsTheProducerButDoesNotHoldIt() {
    // With no place at all, no thread ever takes a task or wakes the producer.
    try (var stuck = new FewThreads("stuck", 0, MAX_THREADS)) {
      stuck.execute(started::incrementAndGet);
      AtomicInteger rests = new AtomicInteger();
      Thread producer =
          new Thread(
              () -> {
                while (release.getCount() > 0) {
                  stuck.awaitBacklog();
                  rests.incrementAndGet();
                }
              });
      producer.setDaemon(true);
      producer.start();

      await().atMost(PATIENCE).until(() -> stuck.equals(LockSupport.getBlocker(producer)));
      int before = rests.get();
      await().atMost(PATIENCE).until(() -> rests.get() > before);
      assertThat(stuck.hasBacklog()).isTrue();
    }
  }

  private void waitForRelease() {
    started.incrementAndGet();
    Uninterruptibles.awaitUninterruptibly(release);
  }
}
