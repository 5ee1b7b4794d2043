package org.balanceservice.csv;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.balanceservice.account.Refusal;
import org.jspecify.annotations.Nullable;

/** One pass over a file, in constant memory. What can't be read is noted as a fault. */
public final class CsvReader {
  private static final int MAX_TITLE_LINES = 100;

  private final RowLimit limit;
  private final Faults faults;
  private @Nullable Header header;
  private @Nullable CSVParser parser;
  private Iterator<CSVRecord> records = Collections.emptyIterator();
  private long headerLine;
  private long line;

  /** Reads as far as the header. A byte-order mark overrides the charset. */
  public CsvReader(InputStream bytes, Charset charset, Faults faults) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    this.limit =
        new RowLimit(
            new InputStreamReader(
                marked, Objects.requireNonNullElse(marked.getBOMCharsetName(), charset.name())));
    this.faults = faults;
    BufferedReader text = new BufferedReader(limit);
    header = findHeader(text);
    if (header != null) {
      parser = header.format().parse(text);
      records = parser.iterator();
    }
  }

  /** Up to this many rows. There are none at the end, or once no further fault would be kept. */
  public List<Row> next(int count) {
    List<Row> rows = new ArrayList<>();
    while (rows.size() < count && !faults.isFull()) {
      List<String> cells = nextCells();
      if (cells.isEmpty()) {
        break;
      }
      try {
        rows.add(new Row(line, Objects.requireNonNull(header).read(cells)));
      } catch (Refusal refusal) {
        faults.add(line, refusal.detail());
      }
    }
    return rows;
  }

  /** Skips up to this many rows, sound or not, and tells how many there were. */
  public long skip(long count) {
    long rows = 0;
    while (rows < count && !nextCells().isEmpty()) {
      rows++;
    }
    return rows;
  }

  /** The next row that is not empty, or no cells at the end. */
  private List<String> nextCells() {
    try {
      while (parser != null) {
        line = headerLine + parser.getCurrentLineNumber() + 1;
        limit.startRow();
        if (!records.hasNext()) {
          break;
        }
        List<String> cells = Header.trimmed(List.of(records.next().values()));
        if (!cells.stream().allMatch(String::isEmpty)) {
          return cells;
        }
      }
    } catch (UncheckedIOException e) {
      if (!(e.getCause() instanceof CSVException)) {
        throw e;
      }
      faults.add(
          line,
          "A quote is not closed or has text after it, or the row is over a million characters long. Nothing after it was read.");
    }
    parser = null;
    return List.of();
  }

  private @Nullable Header findHeader(BufferedReader text) throws IOException {
    List<String> above = new ArrayList<>();
    while (above.size() <= MAX_TITLE_LINES) {
      String candidate = readLine(text);
      if (candidate == null) {
        break;
      }
      Optional<Header> found = Header.of(candidate);
      if (found.isPresent()) {
        return accept(found.get(), above);
      }
      above.add(candidate);
    }
    Optional<String> first = above.stream().filter(title -> !Header.isBlank(title)).findFirst();
    faults.add(
        first.map(title -> above.indexOf(title) + 1).orElse(1),
        "No header names the columns accountId and balance. "
            + first
                .map(
                    title ->
                        "The file must be CSV text, and it starts with "
                            + Refusal.quote(title)
                            + ".")
                .orElse("The file is empty, or is not CSV text."));
    return null;
  }

  private @Nullable Header accept(Header found, List<String> above) {
    headerLine = above.size() + 1L;
    // Sorting a sheet can move its header down, and the accounts above it must not be lost.
    for (int i = 0; i < above.size(); i++) {
      if (found.fits(above.get(i))) {
        faults.add(
            i + 1L,
            "This looks like an account, but is above the header on line %d. Move it down or remove it."
                .formatted(headerLine));
      }
    }
    Optional<String> fault = found.fault();
    fault.ifPresent(cause -> faults.add(headerLine, cause));
    return fault.isPresent() ? null : found;
  }

  private static @Nullable String readLine(BufferedReader text) throws IOException {
    try {
      return text.readLine();
    } catch (CSVException tooLong) {
      return null;
    }
  }
}
