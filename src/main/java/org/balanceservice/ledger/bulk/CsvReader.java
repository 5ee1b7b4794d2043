package org.balanceservice.ledger.bulk;

import com.google.common.base.CharMatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;

/** One pass from a file's bytes to its header and cells, in constant memory. */
final class CsvReader {
  /** Takes the cells of a row, and the line on which it starts. */
  interface Visitor {
    void visit(long line, List<String> cells);
  }

  private static final int MAX_TITLE_LINES = 100;
  private static final CharMatcher BINARY =
      CharMatcher.inRange('\0', '\u001f').and(CharMatcher.whitespace().negate());

  private final Layout layout;
  private final Faults faults;
  private final RowLimit limit;
  private final BufferedReader text;
  private final List<String> titles = new ArrayList<>();

  /** A byte-order mark overrides the charset. */
  CsvReader(InputStream bytes, Layout layout, Faults faults) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    String charset =
        Objects.requireNonNullElse(marked.getBOMCharsetName(), layout.charset().name());
    this.layout = layout;
    this.faults = faults;
    this.limit = new RowLimit(new InputStreamReader(marked, charset));
    this.text = new BufferedReader(limit);
  }

  /** Reads as far as the header. Without a usable one, it notes a fault. */
  Optional<Header> readHeader() throws IOException {
    while (titles.size() <= MAX_TITLE_LINES) {
      String candidate = readLine();
      if (candidate == null) {
        break;
      }
      Optional<Header> found = Header.of(candidate, layout);
      if (found.isPresent()) {
        return found.filter(this::accept);
      }
      titles.add(candidate);
    }
    String first = titles.stream().filter(title -> !Header.isBlank(title)).findFirst().orElse("");
    faults.add(first.isEmpty() ? 1 : titles.indexOf(first) + 1L, noHeader(first));
    return Optional.empty();
  }

  /** Visits each row below the header that is not empty. */
  void readRows(Header header, Visitor visitor) throws IOException {
    CSVParser parser = header.format.parse(text);
    Iterator<CSVRecord> records = parser.iterator();
    long line = headerLine() + 1;
    try {
      for (limit.startRow(); records.hasNext(); limit.startRow()) {
        List<String> cells = Header.trimmed(List.of(records.next().values()));
        if (!cells.stream().allMatch(String::isEmpty)) {
          visitor.visit(line, cells);
        }
        line = headerLine() + parser.getCurrentLineNumber() + 1;
      }
    } catch (UncheckedIOException e) {
      if (!(e.getCause() instanceof CSVException)) {
        throw e;
      }
      faults.add(
          line,
          "A quote is not closed or has text after it, or the row is over a million characters long. Nothing after it was read.");
    }
  }

  private long headerLine() {
    return titles.size() + 1L;
  }

  private boolean accept(Header header) {
    // Sorting a sheet can move its header down, and the accounts above it must not be lost.
    for (int i = 0; i < titles.size(); i++) {
      if (header.looksLikeAccount(header.split(titles.get(i)))) {
        faults.add(
            i + 1L,
            "This looks like an account, but is above the header on line %d. Move it down or remove it."
                .formatted(headerLine()));
      }
    }
    Optional<String> fault = header.fault();
    fault.ifPresent(cause -> faults.add(headerLine(), cause));
    return fault.isEmpty();
  }

  private String noHeader(String first) {
    if (first.isEmpty()) {
      return "The file is empty, or is not CSV text.";
    } else if (BINARY.matchesAnyOf(first)) {
      return "The file is not CSV text. If it is a workbook such as .xlsx, save the sheet as CSV UTF-8. If it is an archive, unpack it. If it is UTF-16, name that charset in the Content-Type.";
    }
    return "No header names the columns %s and %s. The file starts with %s. Add a header, or give its own names with idColumn= and balanceColumn=."
        .formatted(
            Refusal.quote(layout.title(Column.ID)),
            Refusal.quote(layout.title(Column.BALANCE)),
            Refusal.quote(first));
  }

  private @Nullable String readLine() throws IOException {
    try {
      return text.readLine();
    } catch (CSVException tooLong) {
      return null;
    }
  }
}
