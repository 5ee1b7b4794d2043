package org.balanceservice.cache.freshness;

import com.google.common.collect.ImmutableList;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The lowest acceptable version of each id that changed lately, and the horizon that covers the
 * rest. Any thread may sample a floor. Only the heartbeat changes anything.
 */
public final class Floors {
  private static final int GENERATIONS = 4;

  /** What a cached value must reach to be fresh for one read. */
  public record Threshold(long floor, long horizon) {
    public boolean admits(long version, long ticket) {
      return version >= floor && ticket >= horizon;
    }
  }

  /** Floors are kept for about {@code life}, or until there are about {@code capacity}. */
  public record Limits(Duration life, int capacity) {}

  // One snapshot, so that no read pairs the floors after a drop with the horizon before it.
  private record State(ImmutableList<Map<String, Long>> generations, long horizon) {
    Map<String, Long> newest() {
      return generations.get(generations.size() - 1);
    }
  }

  private final Limits limits;

  /** For each closed generation, oldest first, a ticket drawn after it closed. */
  private final Queue<Long> seals = new ArrayDeque<>();

  private volatile State state;
  private long openedAt;

  Floors(Limits limits, long horizon, long now) {
    this.limits = limits;
    this.state = new State(ImmutableList.of(new ConcurrentHashMap<>()), horizon);
    this.openedAt = now;
  }

  public Threshold threshold(String id) {
    State sampled = state;
    for (int i = sampled.generations.size() - 1; i >= 0; i--) {
      Long version = sampled.generations.get(i).get(id);
      if (version != null) {
        return new Threshold(version, sampled.horizon);
      }
    }
    return new Threshold(0, sampled.horizon);
  }

  /** The log gives each id's versions in order from one beat to the next. */
  void raise(Change change) {
    state.newest().merge(change.id(), change.version(), Math::max);
  }

  void raiseHorizon(long ticket) {
    state = new State(state.generations, Math.max(state.horizon, ticket));
  }

  /** Closes the newest generation if it is old or full. Call this before drawing a ticket. */
  void closeIfDue(long now) {
    boolean due =
        now - openedAt >= limits.life.toNanos() / GENERATIONS
            || state.newest().size() >= limits.capacity / GENERATIONS;
    if (due && !awaitsSeal()) {
      var generations = ImmutableList.<Map<String, Long>>builder().addAll(state.generations);
      state = new State(generations.add(new ConcurrentHashMap<>()).build(), state.horizon);
      openedAt = now;
    }
  }

  /** Takes a ticket drawn after {@link #closeIfDue}, and drops a generation that is too many. */
  void seal(long ticket) {
    if (awaitsSeal()) {
      seals.add(ticket);
    }
    if (seals.size() > GENERATIONS) {
      var kept = ImmutableList.copyOf(state.generations.subList(1, state.generations.size()));
      state = new State(kept, Math.max(state.horizon, seals.remove()));
    }
  }

  private boolean awaitsSeal() {
    return seals.size() < state.generations.size() - 1;
  }
}
