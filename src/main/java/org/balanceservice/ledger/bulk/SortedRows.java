package org.balanceservice.ledger.bulk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Iterators;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.balanceservice.support.Spool;

/**
 * Any number of rows in bounded memory: sorted runs on disk, merged as they are read. The order of
 * ids puts repeats side by side, is the order in which every writer locks accounts, and lets the
 * database touch each page of an index once.
 */
final class SortedRows implements AutoCloseable {
  private static final int RUN = 50_000;

  private final List<Spool> runs = new ArrayList<>();
  private final List<String> newest = new ArrayList<>();

  void add(Row row) {
    newest.add(row.encode());
    if (newest.size() == RUN) {
      newest.sort(null);
      runs.add(Spool.of(file -> IOUtils.writeLines(newest, "\n", file, US_ASCII)));
      newest.clear();
    }
  }

  /** By id and then by line. One reader at a time. */
  Iterator<Row> read() {
    newest.sort(null);
    List<Iterator<String>> sorted = new ArrayList<>(List.of(newest.iterator()));
    for (Spool run : runs) {
      sorted.add(IOUtils.lineIterator(run.input(), US_ASCII));
    }
    return Iterators.transform(
        Iterators.mergeSorted(sorted, Comparator.<String>naturalOrder()), Row::decode);
  }

  @Override
  public void close() {
    runs.forEach(Spool::close);
  }
}
