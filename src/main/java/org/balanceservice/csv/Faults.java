package org.balanceservice.csv;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The first lines at fault, in whichever order they are found. A line keeps its latest cause. */
public final class Faults {
  public static final int LIMIT = 20;

  private final NavigableMap<Long, Fault> byLine = new TreeMap<>();

  public void add(long line, String cause) {
    byLine.put(line, new Fault(line, cause));
    if (byLine.size() > LIMIT) {
      byLine.pollLastEntry();
    }
  }

  public boolean isEmpty() {
    return byLine.isEmpty();
  }

  /** Whether a fault on a later line would be left out. */
  public boolean isFull() {
    return byLine.size() == LIMIT;
  }

  public List<Fault> list() {
    return List.copyOf(byLine.values());
  }
}
