package org.balanceservice.ledger.bulk;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.Spool;

/**
 * What was learnt from reading a whole file.
 *
 * @param rows how many there are, sound or not
 * @param totalsLine the line of a row that sums the others, or 0
 */
record ImportFile(long rows, long totalsLine, List<String> ignoredColumns) {
  private static final long MAX_ROWS = 5_000_000;

  /** Surveys the file, and then reads it. Each row goes to the sink or becomes a fault. */
  static ImportFile read(
      Spool file, Layout layout, Set<String> currencies, Faults faults, Consumer<Row> sink)
      throws IOException {
    CsvReader firstPass = new CsvReader(file.input(), layout, faults);
    Optional<Header> header = firstPass.readHeader();
    if (header.isEmpty()) {
      return new ImportFile(0, 0, List.of());
    }
    RowReader reader = new RowReader(header.get(), layout, currencies);
    firstPass.readRows(
        header.get(),
        (line, cells) -> {
          reader.survey(cells);
          if (reader.rows() > MAX_ROWS) {
            throw Problem.TOO_LARGE.because("An import may have 5 million rows. Split the file.");
          }
        });

    TotalsRow totals = new TotalsRow();
    // The faults of the text itself are noted already.
    CsvReader secondPass = new CsvReader(file.input(), layout, new Faults());
    secondPass.readRows(
        secondPass.readHeader().orElseThrow(),
        (line, cells) -> {
          Row row;
          try {
            row = reader.read(line, cells);
          } catch (Refusal refusal) {
            faults.add(line, refusal.detail());
            return;
          }
          totals.add(row, cells);
          sink.accept(row);
        });
    return new ImportFile(reader.rows(), totals.line(), header.get().ignored());
  }
}
