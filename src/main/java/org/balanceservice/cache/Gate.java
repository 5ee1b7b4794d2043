package org.balanceservice.cache;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of the ids that exist, so that made-up ids cost no I/O. Open until it is built.
 */
public final class Gate {
  /** At full capacity. Half of the 1% that is promised leaves room for chance. */
  private static final double FALSE_POSITIVES = 0.005;

  /** A smaller page is added on the caller's thread, and so never waits for the common pool. */
  private static final int PAGE_WORTH_SHARING = 10_000;

  private record Filter(BloomFilter<CharSequence> bits, long capacity) {}

  private record State(@Nullable Filter live, @Nullable Filter building, Object generation) {}

  /**
   * How full the gate is.
   *
   * @param ids an estimate that includes ids deleted since the last build
   */
  public record Fill(boolean closed, long ids, long capacity, long builds) {
    public double share() {
      return capacity == 0 ? 0 : (double) ids / capacity;
    }
  }

  private final AtomicReference<State> state =
      new AtomicReference<>(new State(null, null, new Object()));
  private final LongAdder changes = new LongAdder();
  private final AtomicLong builds = new AtomicLong();

  /** False only if the id surely does not exist. */
  public boolean mightExist(String id) {
    Filter live = state().live;
    return live == null || live.bits.mightContain(id);
  }

  public void add(String id) {
    State current = state();
    if (current.live != null) {
      current.live.bits.put(id);
    }
    if (current.building != null) {
      current.building.bits.put(id);
    }
    changes.increment();
  }

  /** Lets every id pass. A build that is under way is void: its scan may have missed ids. */
  public void open() {
    state.set(new State(null, null, new Object()));
  }

  /**
   * Builds a new filter and closes the gate with it. The filter gets changes from before the scan
   * starts, because an id created behind the scan's position would otherwise be denied.
   *
   * @param scan all ids, read no earlier than the first call to it
   * @param settle returns once what the scan saw is settled. Until then another instance may still
   *     show an id that the scan missed because it was just deleted.
   */
  public void build(long capacity, Iterator<List<String>> scan, Runnable settle) {
    Filter next =
        new Filter(
            BloomFilter.create(Funnels.unencodedCharsFunnel(), capacity, FALSE_POSITIVES),
            capacity);
    State building =
        state.updateAndGet(current -> new State(current.live, next, current.generation));
    try {
      while (building.equals(state()) && scan.hasNext()) {
        List<String> page = scan.next();
        // A large filter outgrows the CPU's caches, and several cores can wait for memory at once.
        StreamSupport.stream(page.spliterator(), page.size() >= PAGE_WORTH_SHARING)
            .forEach(next.bits::put);
      }
      settle.run();
      if (state.compareAndSet(building, new State(next, null, new Object()))) {
        builds.incrementAndGet();
      }
    } finally {
      state.compareAndSet(building, new State(building.live, null, building.generation));
    }
  }

  /** Stays the same object for as long as the gate forgets no id. */
  Object generation() {
    return state().generation;
  }

  public Fill fill() {
    Filter live = state().live;
    if (live == null) {
      return new Fill(false, 0, 0, builds.get());
    }
    // The estimate is undefined once every bit is set.
    long ids =
        live.bits.expectedFpp() < 0.99 ? live.bits.approximateElementCount() : 10 * live.capacity;
    return new Fill(true, ids, live.capacity, builds.get());
  }

  /** How many changes the gate has heard of. */
  public long changes() {
    return changes.sum();
  }

  private State state() {
    return Objects.requireNonNull(state.get());
  }
}
