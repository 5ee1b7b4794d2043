package org.balanceservice.ledger.bulk;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts the lines at fault, and keeps the first ones in whichever order they are found. */
final class Faults {
  private static final int LISTED = 20;

  /** What a decoder leaves for bytes that are not in its charset. In a note they do no harm. */
  private static final char UNDECODABLE = '\ufffd';

  private static final String WRONG_CHARSET =
      "The file is not in the charset that it was read in. Save it as CSV UTF-8, or name its charset, as in 'Content-Type: text/csv; charset=windows-1252'. ";

  private final NavigableMap<Long, Fault> byLine = new TreeMap<>();
  private long count;

  /** At most once for a line. */
  void add(long line, String cause) {
    count++;
    boolean garbled = cause.indexOf(UNDECODABLE) >= 0;
    byLine.put(
        line, new Fault(line, garbled ? WRONG_CHARSET + cause.replace(UNDECODABLE, '?') : cause));
    if (byLine.size() > LISTED) {
      byLine.pollLastEntry();
    }
  }

  boolean isEmpty() {
    return count == 0;
  }

  long count() {
    return count;
  }

  List<Fault> first() {
    return List.copyOf(byLine.values());
  }

  void rejectIfAny() {
    if (count > 0) {
      throw new ImportRejected(first(), count);
    }
  }
}
