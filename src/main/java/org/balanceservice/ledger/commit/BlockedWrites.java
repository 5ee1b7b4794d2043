package org.balanceservice.ledger.commit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.balanceservice.ledger.commit.AccountSink.Busy;
import org.jspecify.annotations.Nullable;

/**
 * Writes that wait for another transaction's lock, in one queue for each lock. Only the first of a
 * queue is tried again, so a thousand writes to a held account cost the database no more than one.
 */
final class BlockedWrites<T> {
  private final Map<Busy, Deque<T>> queues = new LinkedHashMap<>();
  private final int capacity;
  private int size;

  BlockedWrites(int capacity) {
    this.capacity = capacity;
  }

  /** When it is full, it gives up the newest write of the longest queue, and returns that. */
  synchronized @Nullable T add(Busy lock, T write) {
    queues.computeIfAbsent(lock, first -> new ArrayDeque<>()).add(write);
    if (size < capacity) {
      size++;
      return null;
    }
    return Collections.max(queues.values(), Comparator.comparingInt(Deque::size)).removeLast();
  }

  /** Takes the first write of each queue. */
  synchronized List<T> takeFirsts() {
    queues.values().removeIf(Deque::isEmpty);
    size -= queues.size();
    return queues.values().stream().map(Deque::remove).toList();
  }

  /** Takes all that wait for this lock. */
  synchronized List<T> takeAll(Busy lock) {
    Deque<T> queue = queues.remove(lock);
    size -= queue == null ? 0 : queue.size();
    return queue == null ? List.of() : List.copyOf(queue);
  }

  synchronized List<T> takeIf(Predicate<T> which) {
    List<T> taken = new ArrayList<>();
    queues
        .values()
        .forEach(queue -> queue.removeIf(write -> which.test(write) && taken.add(write)));
    size -= taken.size();
    return taken;
  }

  synchronized boolean isEmpty() {
    return size == 0;
  }
}
