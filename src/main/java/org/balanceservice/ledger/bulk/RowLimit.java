package org.balanceservice.ledger.bulk;

import java.io.IOException;
import java.io.Reader;
import org.apache.commons.csv.CSVException;

/** Keeps a quote that is never closed from pulling the rest of a large file into memory. */
final class RowLimit extends Reader {
  /** Counted as the buffers above read, so it is exact only to within their size. */
  private static final int MAX_CHARACTERS = 1_000_000;

  private final Reader text;
  private long characters;

  RowLimit(Reader text) {
    this.text = text;
  }

  void startRow() {
    characters = 0;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (characters > MAX_CHARACTERS) {
      throw new CSVException("The row is too long");
    }
    int read = text.read(buffer, offset, length);
    characters += read;
    return read;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
