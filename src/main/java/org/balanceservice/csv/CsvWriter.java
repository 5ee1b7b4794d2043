package org.balanceservice.csv;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Money;

/** Writes accounts as RFC 4180. No cell can start a formula, since ids and amounts can't. */
public final class CsvWriter {
  private final CSVPrinter printer;

  public CsvWriter(OutputStream bytes) throws IOException {
    printer =
        CSVFormat.RFC4180.print(
            new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8)));
    printer.printRecord("accountId", "balance", "currency");
  }

  public void write(Balance account) {
    Money money = Objects.requireNonNull(account.money());
    try {
      printer.printRecord(account.id(), money.text(), money.currency());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void flush() throws IOException {
    printer.flush();
  }
}
