package org.balanceservice.cache.freshness;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * The log positions whose transactions had ended at one moment: those below {@code next} that are
 * not {@code running}. Position 0 is older than any log, so every snapshot sees it.
 */
public record Snapshot(long next, ImmutableSortedSet<Long> running) {
  public static final Snapshot EMPTY = new Snapshot(1, ImmutableSortedSet.of());

  /** The positions from {@code first} up to, but not including, {@code end}. */
  public record Span(long first, long end) {
    public boolean holds(long position) {
      return first <= position && position < end;
    }
  }

  /** Reads what {@link #toString} wrote, or throws an {@link IllegalArgumentException}. */
  public static Snapshot parse(String text) {
    Iterator<String> numbers = Splitter.on(',').split(text).iterator();
    long next = Long.parseLong(numbers.next());
    ImmutableSortedSet.Builder<Long> running = ImmutableSortedSet.naturalOrder();
    numbers.forEachRemaining(number -> running.add(Long.parseLong(number)));
    return new Snapshot(next, running.build());
  }

  public boolean sees(long position) {
    return position < next && (running.isEmpty() || !running.contains(position));
  }

  public boolean seesAllOf(Snapshot other) {
    return next >= other.next && running.stream().noneMatch(other::sees);
  }

  /**
   * What this snapshot sees and the older one does not, in order. Running transactions are left
   * out, so that a reader never steps over the millions of lines that one may have written.
   */
  public List<Span> since(Snapshot older) {
    List<Span> spans = new ArrayList<>();
    for (long position : older.running) {
      if (sees(position)) {
        spans.add(new Span(position, position + 1));
      }
    }
    long first = older.next;
    for (long end : Iterables.concat(running.tailSet(first), List.of(next))) {
      if (first < end) {
        spans.add(new Span(first, end));
      }
      first = end + 1;
    }
    return spans;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder().append(next);
    running.forEach(position -> text.append(',').append(position));
    return text.toString();
  }
}
