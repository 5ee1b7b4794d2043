package org.balanceservice.ledger.commit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/** A savepoint for changes in memory. It notes nothing unless one has begun. */
final class UndoLog {
  private final Deque<Runnable> steps = new ArrayDeque<>();
  private boolean begun;

  void begin() {
    begun = true;
  }

  /** Notes how to undo a change. */
  void add(Runnable undo) {
    if (begun) {
      steps.push(undo);
    }
  }

  /** Makes a change, and notes how to undo it. */
  <K, V> void put(Map<K, V> map, K key, V value) {
    V before = map.put(key, value);
    add(before == null ? () -> map.remove(key) : () -> map.put(key, before));
  }

  void rollBack() {
    steps.forEach(Runnable::run);
    keep();
  }

  void keep() {
    steps.clear();
    begun = false;
  }
}
