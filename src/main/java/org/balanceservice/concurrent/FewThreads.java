package org.balanceservice.concurrent;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs short tasks on one thread for each core, so that a busy thread takes the next task without
 * sleeping in between. A task that waits gives its place to another thread: at once if it says so,
 * and within a few milliseconds if it doesn't.
 */
public final class FewThreads implements Executor, AutoCloseable {
  private static final Duration WATCH_PAUSE = Duration.ofMillis(10);

  /** Null on threads that are not of such a pool. */
  private static final ThreadLocal<Runner> CURRENT = new ThreadLocal<>();

  private final int places;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger taken = new AtomicInteger();
  private final Deque<Runner> idle = new ConcurrentLinkedDeque<>();
  private final List<Runner> runners = new CopyOnWriteArrayList<>();
  private final int maxThreads;
  private final ThreadFactory threads;
  private final Worker watch;
  private volatile boolean closed;
  private volatile @Nullable Thread producer;
  private @Nullable Runnable firstAtLastLook;

  /** The caller bounds the number of tasks that wait. */
  public FewThreads(String name, int places, int maxThreads) {
    this.places = places;
    this.maxThreads = maxThreads;
    this.threads = new ThreadFactoryBuilder().setNameFormat(name + "-%d").setDaemon(true).build();
    this.watch = new Worker(name + "-watch");
    watch.every(WATCH_PAUSE, this::replaceStalled);
  }

  /** Says that the current task is about to wait. It does nothing on any other pool's thread. */
  public static void aboutToWait() {
    Runner runner = CURRENT.get();
    if (runner != null) {
      runner.giveUpPlace();
    }
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    fillPlace();
  }

  /** Whether tasks are waiting for a place. */
  public boolean hasBacklog() {
    return !tasks.isEmpty() && taken.get() >= places;
  }

  /**
   * Rests the caller while tasks wait for a place, since more tasks would only wait too. It is for
   * one thread at a time, and may return early.
   */
  public void awaitBacklog() {
    producer = Thread.currentThread();
    if (hasBacklog()) {
      LockSupport.parkNanos(this, WATCH_PAUSE.toNanos());
    }
    producer = null;
  }

  @Override
  public void close() {
    closed = true;
    watch.close();
    runners.forEach(runner -> LockSupport.unpark(runner.thread));
  }

  /** With every thread in use the place stays free, and the first to finish its task takes it. */
  private void fillPlace() {
    if (tasks.isEmpty() || !takePlace()) {
      return;
    }
    Runner runner = idle.pollFirst();
    if (runner != null) {
      runner.placed.set(true);
      runner.called = true;
      LockSupport.unpark(runner.thread);
    } else if (!startRunner()) {
      taken.decrementAndGet();
    }
  }

  private boolean takePlace() {
    for (int now = taken.get(); now < places; now = taken.get()) {
      if (taken.compareAndSet(now, now + 1)) {
        return true;
      }
    }
    return false;
  }

  private synchronized boolean startRunner() {
    if (closed || runners.size() >= maxThreads) {
      return false;
    }
    Runner runner = new Runner();
    runners.add(runner);
    runner.thread.start();
    return true;
  }

  /** If no task was taken since the last look, whoever has a place is waiting for something. */
  private void replaceStalled() {
    Runnable first = tasks.peek();
    if (first != null && first == firstAtLastLook) {
      runners.stream().filter(runner -> runner.working).forEach(Runner::giveUpPlace);
      fillPlace();
    }
    firstAtLastLook = first;
  }

  private final class Runner implements Runnable {
    final Thread thread = threads.newThread(this);
    final AtomicBoolean placed = new AtomicBoolean(true);
    volatile boolean working;

    /** Apart from the place, which the watch may take back before this thread has woken. */
    volatile boolean called;

    @Override
    public void run() {
      CURRENT.set(this);
      while (!closed) {
        Runnable task = tasks.poll();
        Thread resting = producer;
        if (resting != null && tasks.isEmpty()) {
          LockSupport.unpark(resting);
        }
        if (task != null) {
          work(task);
        } else if (placed.getAndSet(false)) {
          taken.decrementAndGet();
        }
        if (!placed.get()) {
          awaitPlace();
        }
      }
    }

    void giveUpPlace() {
      if (placed.getAndSet(false)) {
        taken.decrementAndGet();
        fillPlace();
      }
    }

    private void work(Runnable task) {
      working = true;
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
      }
      working = false;
    }

    /** A task may have come while this thread still counted as busy, so it looks once more. */
    private void awaitPlace() {
      called = false;
      idle.addFirst(this);
      fillPlace();
      while (!called && !closed) {
        Thread.interrupted();
        LockSupport.park(this);
      }
    }
  }
}
