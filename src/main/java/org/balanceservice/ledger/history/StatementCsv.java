package org.balanceservice.ledger.history;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** The rows of a statement. Each has its currency, since an id may be opened again in another. */
final class StatementCsv {
  private static final List<String> HEADER =
      List.of(
          "time",
          "version",
          "kind",
          "amount",
          "balance",
          "currency",
          "held",
          "reference",
          "actor",
          "idempotencyKey",
          "transferId",
          "holdId");

  private final CSVPrinter csv;

  StatementCsv(Writer out) throws IOException {
    // Without the byte order mark, Excel reads references in the machine's own code page.
    out.write('\uFEFF');
    csv = CSVFormat.RFC4180.print(out);
    csv.printRecord(HEADER);
  }

  void change(HistoryLine line) throws IOException {
    csv.printRecord(
        line.time(),
        line.version(),
        SpreadsheetText.of(line.kind()),
        line.amount(),
        line.balance(),
        SpreadsheetText.of(line.currency()),
        line.held(),
        SpreadsheetText.of(line.reference()),
        SpreadsheetText.of(line.actor()),
        SpreadsheetText.of(line.idempotencyKey()),
        SpreadsheetText.of(line.transferId()),
        SpreadsheetText.of(line.holdId()));
  }

  /** The balance that a line left. */
  void balance(String kind, @Nullable Instant time, HistoryLine line) throws IOException {
    balance(kind, time, line.balance(), line.currency(), line.held());
  }

  /** The balance before the line that opened the account. */
  void zero(String kind, @Nullable Instant time, HistoryLine first) throws IOException {
    String zero = BigDecimal.ZERO.setScale(new BigDecimal(first.held()).scale()).toPlainString();
    balance(kind, time, zero, first.currency(), zero);
  }

  private void balance(
      String kind, @Nullable Instant time, String balance, String currency, String held)
      throws IOException {
    csv.printRecord(
        Objects.toString(time, null),
        null,
        kind,
        null,
        balance,
        SpreadsheetText.of(currency),
        held,
        null,
        null,
        null,
        null,
        null);
  }
}
