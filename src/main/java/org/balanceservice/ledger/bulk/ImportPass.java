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
import org.balanceservice.ledger.rules.Money;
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
  private Differences differences = new Differences();
  private boolean raced;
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
      Currency currency = row.currencyIn(books);
      checkMeaning(row, before, currency);
      if (before.exists() && options.skips()) {
        differences.compare(row, books);
      } else {
        apply(row, before, books);
      }
      totals.merge(currency.code(), new Money(row.balance(), currency).amount(), BigDecimal::add);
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

  /** The row at this index is skipped after all, since its account has appeared. */
  void openedElsewhere(int index) {
    creations.clear(index);
    raced = true;
  }

  /** Whether some skipped accounts were not yet there to be compared. */
  boolean raced() {
    return raced;
  }

  void replaceDifferences(Differences newer) {
    differences = newer;
  }

  /** True if some row creates its account, and then false if some row does not. */
  List<Boolean> kinds() {
    return Stream.of(true, false)
        .filter(creates -> creations.cardinality() != (creates ? 0 : rows))
        .toList();
  }

  ImportReport report() {
    long created = creations.cardinality();
    boolean skips = options.skips();
    return new ImportReport(
        options.dryRun(),
        rows,
        created,
        updated,
        skips ? 0 : rows - created - updated,
        skips ? rows - created : null,
        Maps.transformValues(totals, BigDecimal::toPlainString),
        file.ignoredColumns(),
        skips ? differences.count() : null,
        skips ? differences.first() : null);
  }

  private void apply(Row row, Account before, WorkingBooks books) {
    Funds after = books.apply(row.command(options.memo())).accounts().get(0).requireFunds();
    if (!before.exists()) {
      creations.set(rows);
    } else if (!after.equals(before.funds())) {
      checkOverwrite(before, after);
      updated++;
    }
  }

  private void checkNotRepeated(Row row) {
    if (firstOfId != null && firstOfId.id().equals(row.id())) {
      throw Problem.IMPORT_REJECTED.because(
          "Account %s is repeated: it is also on line %d.".formatted(row.id(), firstOfId.line()));
    }
    firstOfId = row;
  }

  /** The doubts that only the account can settle. */
  private void checkMeaning(Row row, Account before, Currency currency) {
    if (row.assumedPoint() != null && currency.decimals() < 3) {
      throw Amounts.ambiguous(row.assumedPoint());
    } else if (row.scientific() != null) {
      Amounts.checkNoDigitLost(row.scientific(), currency.decimals());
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

  private void checkOverwrite(Account before, Funds after) {
    if (options.existing() != ImportOptions.Existing.OVERWRITE) {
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
