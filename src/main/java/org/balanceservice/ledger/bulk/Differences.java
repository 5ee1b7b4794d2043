package org.balanceservice.ledger.bulk;

import java.math.BigDecimal;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.balanceservice.ledger.commit.WorkingBooks;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Funds;

/** Counts the accounts that differ from their rows, and keeps those that come first in the file. */
final class Differences {
  private static final int LISTED = 100;

  /** What an account holds, beside what its row says. */
  record Difference(
      String accountId,
      long line,
      String balance,
      String currency,
      String fileBalance,
      String fileCurrency) {}

  private final NavigableMap<Long, Difference> byLine = new TreeMap<>();
  private long count;

  /** An account that does not exist is no difference. */
  void compare(Row row, WorkingBooks books) {
    Funds funds = books.account(row.id()).funds();
    Currency currency = row.currencyIn(books);
    if (funds == null
        || (funds.currency().equals(currency) && funds.balance().compareTo(row.balance()) == 0)) {
      return;
    }
    // An account that was opened during the import may have fewer decimals than its row.
    BigDecimal wanted = row.balance().stripTrailingZeros();
    count++;
    byLine.put(
        row.line(),
        new Difference(
            row.id().value(),
            row.line(),
            funds.balance().toPlainString(),
            funds.currency().code(),
            wanted.setScale(Math.max(wanted.scale(), currency.decimals())).toPlainString(),
            currency.code()));
    if (byLine.size() > LISTED) {
      byLine.pollLastEntry();
    }
  }

  long count() {
    return count;
  }

  List<Difference> first() {
    return List.copyOf(byLine.values());
  }
}
