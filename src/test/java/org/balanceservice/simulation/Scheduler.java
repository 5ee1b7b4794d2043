package org.balanceservice.simulation;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/**
 * Runs blocking code in virtual time. Only the activity that holds the baton runs, so the order of
 * all steps follows from the seed. The thread that creates the scheduler holds the baton first.
 * Threads switch only when an activity waits and another one is due before it.
 */
final class Scheduler implements AutoCloseable {
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("simulation-%d").setDaemon(true).build());

  /** Shared by the activities of one process. */
  static final class Fate {
    boolean dead;
    long frozenUntil;
  }

  /** Unwinds an activity whose process has died. */
  private static final class Halt extends Error {
    private static final long serialVersionUID = 1L;

    Halt() {
      super(null, null, false, false);
    }
  }

  private static final class Activity {
    final Fate fate;
    final String kind;
    final Semaphore baton = new Semaphore(0);
    Runnable unstarted;

    /** A wait may book two turns, for its event and its deadline. The first voids the other. */
    int turnsTaken;

    Activity(Fate fate, String kind, Runnable work) {
      this.fate = fate;
      this.kind = kind;
      this.unstarted = work;
    }
  }

  private record Turn(long at, long order, Activity activity, int number)
      implements Comparable<Turn> {
    @Override
    public int compareTo(Turn other) {
      return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
    }
  }

  private final Queue<Turn> turns = new PriorityQueue<>();
  private final Activity root = new Activity(new Fate(), "test", null);
  private Activity current = root;
  private long now;
  private long booked;
  private Throwable failure;
  private boolean closed;

  long now() {
    return now;
  }

  /** The kind of the running activity. */
  String kind() {
    return current.kind;
  }

  void start(Fate fate, String kind, long delay, Runnable work) {
    book(new Activity(fate, kind, work), now + delay, 0);
  }

  void sleep(long nanos) {
    haltIfDead();
    if (turns.isEmpty() || turns.element().at > now + nanos) {
      now += nanos;
    } else {
      waitUntil(now + nanos);
    }
  }

  /** For the test's own thread: lets the others run until none is due at this instant. */
  void runWhatIsDue() {
    while (current == root && !turns.isEmpty() && turns.element().at <= now) {
      waitUntil(now);
    }
  }

  void await(CompletableFuture<?> event, long nanos) {
    haltIfDead();
    Activity self = current;
    int number = self.turnsTaken;
    var unused = event.whenComplete((value, problem) -> book(self, now, number));
    waitUntil(now + nanos);
  }

  void haltIfDead() {
    if (isDead(current)) {
      throw new Halt();
    }
  }

  /** Ends the run, unless the running activity's process has died. */
  void fail(Throwable problem) {
    if (!isDead(current) && failure == null) {
      failure = problem;
      book(root, now, root.turnsTaken);
    }
  }

  /** Unwinds every waiting activity, so that its thread returns to the pool. */
  @Override
  public void close() {
    closed = true;
    waitUntil(Long.MAX_VALUE);
  }

  private void waitUntil(long at) {
    Activity self = current;
    book(self, at, self.turnsTaken);
    Activity next = takeTurn();
    if (next != self) {
      if (next.unstarted == null) {
        next.baton.release();
      } else {
        THREADS.execute(() -> runFrom(next));
      }
      self.baton.acquireUninterruptibly();
    }
    haltIfDead();
    if (self == root && failure != null && !closed) {
      throw new AssertionError(failure.getMessage(), failure);
    }
  }

  /** Runs new activities on this thread, until one is due that has a thread of its own. */
  private void runFrom(Activity first) {
    Activity activity = first;
    for (; activity.unstarted != null; activity = takeTurn()) {
      Runnable work = activity.unstarted;
      activity.unstarted = null;
      try {
        work.run();
      } catch (RuntimeException | Error e) {
        fail(e);
      }
    }
    activity.baton.release();
  }

  private Activity takeTurn() {
    while (true) {
      Turn turn = turns.remove();
      Activity activity = turn.activity;
      if (turn.number != activity.turnsTaken || (isDead(activity) && activity.unstarted != null)) {
        continue;
      }
      if (activity.fate.frozenUntil > turn.at) {
        book(activity, activity.fate.frozenUntil, turn.number);
        continue;
      }
      now = turn.at;
      activity.turnsTaken++;
      current = activity;
      return activity;
    }
  }

  private void book(Activity activity, long at, int number) {
    turns.add(new Turn(at, booked++, activity, number));
  }

  private boolean isDead(Activity activity) {
    return activity.fate.dead || (closed && activity != root);
  }
}
