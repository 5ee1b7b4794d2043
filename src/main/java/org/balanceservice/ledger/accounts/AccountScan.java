package org.balanceservice.ledger.accounts;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.balanceservice.cache.Catalog;
import org.balanceservice.db.Database;
import org.balanceservice.ledger.log.LogReader;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;

/** Walks the table in short pages, so that it holds no snapshot and no connection for long. */
@Component
record AccountScan(AccountRepository accounts, LogReader log, Database database)
    implements Catalog {
  private static final int PAGE = 20_000;
  private static final int COUNT_PAGE = 200_000;
  private static final int TRIES_PER_PAGE = 20;

  /** How many further changes of the same accounts a search for recent ones looks past. */
  private static final int REPEATS = 100_000;

  @Override
  public boolean isId(String text) {
    return AccountId.isValid(text);
  }

  @Override
  public long count() {
    long count = 0;
    for (String after = ""; after != null; ) {
      String from = after;
      AccountRepository.Span span = readPage(() -> accounts.countPage(from, COUNT_PAGE));
      count += span.ids();
      after = span.last();
    }
    return count;
  }

  @Override
  public Iterator<List<String>> ids(Runnable beforePage) {
    return new AbstractIterator<>() {
      private String after = "";

      @Override
      protected @Nullable List<String> computeNext() {
        beforePage.run();
        List<String> page = readPage(() -> accounts.findIds(after, Limit.of(PAGE)));
        if (page.isEmpty()) {
          return endOfData();
        }
        after = page.get(page.size() - 1);
        return page;
      }
    };
  }

  /** Fewer if a few accounts fill the history. */
  @Override
  public List<String> recentlyChanged(int count) {
    // Grouping in the database would sort the rows again, and outlast a read's timeout.
    return log.newest(count + REPEATS).stream()
        .map(LogReader.LineKey::accountId)
        .filter(AccountId::isValid)
        .distinct()
        .limit(count)
        .toList();
  }

  /** A scan that gave up when one page was shed would never end under the load that needs it. */
  private <T> T readPage(Supplier<T> query) {
    for (int tries = 1; ; tries++) {
      try {
        T page = query.get();
        database.dialect().awaitDurable();
        return page;
      } catch (Refusal refusal) {
        if (refusal.problem() != Problem.OVERLOADED || tries == TRIES_PER_PAGE) {
          throw refusal;
        }
      }
    }
  }
}
