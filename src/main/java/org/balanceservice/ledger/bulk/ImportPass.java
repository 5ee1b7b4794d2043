package org.balanceservice.ledger.bulk;

import com.google.common.collect.Maps;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.balanceservice.ledger.commit.WorkingBooks;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a file's rows, in the order of ids, over the books. The money rules decide each row,
 * and this adds only what is particular to a file.
 */
final class ImportPass {
  final ImportOptions options;
  final ImportFile file;
  final Faults faults;
  private final Map<String, BigDecimal> totals = new TreeMap<>();
  private final BitSet creations = new BitSet();
  private int rows;
  private long updated;
  private @Nullable Row firstOfId;

  ImportPass(ImportOptions options, ImportFile file, Faults faults) {
    this.options = options;
    this.file = file;
    this.faults = faults;
  }

  /** Applies the row to the books, or notes its fault. Books with a fault must not be stored. */
  void decide(Row row, WorkingBooks books) {
    try {
      checkNotRepeated(row);
      Account before = books.account(row.id());
      checkMeaning(row, before, books);
      Funds after = books.apply(row.command(options.memo())).accounts().get(0).requireFunds();
      if (!before.exists()) {
        creations.set(rows);
      } else if (!after.equals(before.funds())) {
        checkOverwrite(before, after);
        updated++;
      }
      totals.merge(after.currency().code(), after.balance(), BigDecimal::add);
    } catch (Refusal refusal) {
      faults.add(row.line(), refusal.detail());
    }
    rows++;
  }

  int rows() {
    return rows;
  }

  /** Whether the row at this index of the pass creates its account. */
  boolean created(int index) {
    return creations.get(index);
  }

  /** True if some row creates its account, and then false if some row does not. */
  List<Boolean> kinds() {
    return Stream.of(true, false)
        .filter(creates -> creations.cardinality() != (creates ? 0 : rows))
        .toList();
  }

  ImportReport report() {
    long created = creations.cardinality();
    return new ImportReport(
        options.dryRun(),
        rows,
        created,
        updated,
        rows - created - updated,
        Maps.transformValues(totals, BigDecimal::toPlainString),
        file.ignoredColumns());
  }

  private void checkNotRepeated(Row row) {
    if (firstOfId != null && firstOfId.id().equals(row.id())) {
      throw Problem.IMPORT_REJECTED.because(
          "Account %s is repeated: it is also on line %d.".formatted(row.id(), firstOfId.line()));
    }
    firstOfId = row;
  }

  /** The doubts that only the account can settle. */
  private void checkMeaning(Row row, Account before, WorkingBooks books) {
    if (row.assumedPoint() != null && decimals(row, before, books) < 3) {
      throw Amounts.ambiguous(row.assumedPoint());
    } else if (row.scientific() != null) {
      Amounts.checkNoDigitLost(row.scientific(), decimals(row, before, books));
    }
    Optional<String> doubt =
        before.exists() || row.markedAsText()
            ? Optional.empty()
            : Ids.doubt(row.id(), row.line() == file.totalsLine());
    if (doubt.isPresent()) {
      throw Problem.IMPORT_REJECTED.because(
          doubt.get() + " If it really is an account, put an apostrophe before its id.");
    }
  }

  private static int decimals(Row row, Account before, WorkingBooks books) {
    Currency currency =
        before.exists() ? before.requireFunds().currency() : books.currency(row.currency());
    return currency.decimals();
  }

  private void checkOverwrite(Account before, Funds after) {
    if (!options.overwrite()) {
      BigDecimal held = before.requireFunds().balance();
      String difference =
          held.compareTo(after.balance()) == 0
              ? "has another creditLimit or frozen"
              : "holds %s, not %s".formatted(held.toPlainString(), after.balance().toPlainString());
      throw Problem.IMPORT_REJECTED.because(
          "Account %s %s. To change it, import with overwrite=true."
              .formatted(before.id(), difference));
    }
  }
}
