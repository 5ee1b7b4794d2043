package org.balanceservice.cache;

import java.util.Iterator;
import java.util.List;

/** Which ids the {@link Source} has. A query may block, and throws if it can't serve. */
public interface Catalog {
  /** Whether the text could be an id. */
  boolean isId(String text);

  long count();

  /**
   * Every id that exists from the first page to the last. {@code beforePage} may throw to end it.
   */
  Iterator<List<String>> ids(Runnable beforePage);

  /** Up to {@code count} ids, the last changed first. */
  List<String> recentlyChanged(int count);
}
