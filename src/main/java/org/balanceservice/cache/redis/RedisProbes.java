package org.balanceservice.cache.redis;

import com.google.common.util.concurrent.Uninterruptibles;
import jakarta.annotation.PostConstruct;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.balanceservice.cache.RedisHealth;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;

/** Runs the probes, each by itself since one may block for a second, and reports what they find. */
final class RedisProbes implements RedisHealth, SmartLifecycle {
  static final long PAUSE_MILLIS = 250;
  private static final Duration START_WAIT = Duration.ofSeconds(2);

  private final GuardedRedis redis;
  private final Primaries primaries;
  private final RedisMessenger messenger;
  private final RedisLocks locks;
  private final TaskScheduler scheduler;
  private final CountDownLatch firstTry = new CountDownLatch(1);
  private final ReadWriteLock probing = new ReentrantReadWriteLock();
  private volatile boolean running;
  private boolean stopped;

  RedisProbes(
      GuardedRedis redis,
      Primaries primaries,
      RedisMessenger messenger,
      RedisLocks locks,
      TaskScheduler scheduler) {
    this.redis = redis;
    this.primaries = primaries;
    this.messenger = messenger;
    this.locks = locks;
    this.scheduler = scheduler;
  }

  @Override
  public Status status() {
    boolean up = primaries.areAllUp();
    return new Status(up ? "up" : "down", up ? "closed" : "open", messenger.isSubscribed());
  }

  @PostConstruct
  void connectWhileTheServiceStarts() {
    var unused =
        scheduler.schedule(
            () -> {
              probeConnection();
              probeSubscription();
              firstTry.countDown();
              probeLocks();
            },
            Instant.now());
  }

  @Scheduled(fixedDelay = PAUSE_MILLIS)
  void probeConnection() {
    unlessStopped(redis::probe);
  }

  @Scheduled(fixedDelay = PAUSE_MILLIS)
  void probeSubscription() {
    unlessStopped(messenger::probe);
  }

  @Scheduled(fixedDelay = PAUSE_MILLIS)
  void probeLocks() {
    unlessStopped(locks::probe);
  }

  /** Gives the first try time to end, so that a new instance doesn't begin by bypassing Redis. */
  @Override
  public void start() {
    running = true;
    var unused = Uninterruptibles.awaitUninterruptibly(firstTry, START_WAIT);
  }

  /** Waits for the probes under way: one that connects while Lettuce shuts down may never end. */
  @Override
  public void stop() {
    running = false;
    probing.writeLock().lock();
    try {
      stopped = true;
    } finally {
      probing.writeLock().unlock();
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Starts after the connection factory and the listener container, and stops before them. */
  @Override
  public int getPhase() {
    return 2;
  }

  private void unlessStopped(Runnable probe) {
    probing.readLock().lock();
    try {
      if (!stopped) {
        probe.run();
      }
    } finally {
      probing.readLock().unlock();
    }
  }
}
