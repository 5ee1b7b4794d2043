package org.balanceservice.ledger.accounts;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.cache.Catalog;
import org.balanceservice.db.Database;
import org.balanceservice.db.LoadLimit;
import org.balanceservice.db.Pool;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.stereotype.Component;

/** Walks the table in short pages, so that it holds no snapshot and no connection for long. */
@Component
final class AccountScan implements Catalog {
  private static final int PAGE = 20_000;
  private static final int COUNT_PAGE = 200_000;
  private static final int TRIES_PER_PAGE = 20;

  /** How many further changes of the same accounts a search for recent ones looks past. */
  private static final int REPEATS = 100_000;

  private record Span(long rows, @Nullable String last) {}

  private final Database database;
  private final LoadLimit limit;

  AccountScan(Database database, LoadLimit limit) {
    this.database = database;
    this.limit = limit;
  }

  @Override
  public boolean isId(String text) {
    return AccountId.isValid(text);
  }

  @Override
  public long count() {
    long count = 0;
    for (String after = ""; after != null; ) {
      String from = after;
      Span span =
          readPage(
                  () ->
                      database
                          .trip(Pool.LOADS)
                          .list(
                              "select count(*), max(id) from (select id from account where id > ? order by id limit ?) page",
                              (row, n) -> new Span(row.getLong(1), row.getString(2)),
                              from,
                              COUNT_PAGE))
              .get(0);
      count += span.rows;
      after = span.last;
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
        List<String> page =
            readPage(
                () ->
                    database
                        .trip(Pool.LOADS)
                        .list(
                            "select id from account where id > ? order by id limit ?",
                            (row, n) -> row.getString(1),
                            after,
                            PAGE));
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
    Set<String> ids = new LinkedHashSet<>();
    RowCallbackHandler collect =
        row -> {
          if (ids.size() < count && AccountId.isValid(row.getString(1))) {
            ids.add(row.getString(1));
          }
        };
    return limit.read(
        () -> {
          // Grouping in the database would sort the rows again, and outlast a read's timeout.
          database
              .trip(Pool.LOADS)
              .query(
                  "select account_id from account_history order by changed_at desc limit ?",
                  collect,
                  count + REPEATS)
              .run();
          return List.copyOf(ids);
        });
  }

  /** A scan that gave up when one page was shed would never end under the load that needs it. */
  private <T> T readPage(Supplier<T> query) {
    for (int tries = 1; ; tries++) {
      try {
        return limit.read(query);
      } catch (Refusal refusal) {
        if (refusal.problem() != Problem.OVERLOADED || tries == TRIES_PER_PAGE) {
          throw refusal;
        }
      }
    }
  }
}
