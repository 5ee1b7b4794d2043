package org.balanceservice.store;

import com.google.common.collect.AbstractIterator;
import java.util.Iterator;
import java.util.List;
import org.balanceservice.account.AccountId;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Walks the table in short pages, so that it holds no snapshot and no connection for long. */
@Component
public final class AccountScan {
  private static final int PAGE = 20_000;
  private static final int COUNT_PAGE = 200_000;

  private record Span(long rows, @Nullable String last) {}

  private final JdbcTemplate jdbc;
  private final LoadLimit limit;

  AccountScan(Database database, LoadLimit limit) {
    this.jdbc = database.jdbc(Pool.LOADS);
    this.limit = limit;
  }

  public long count() {
    long count = 0;
    for (String after = ""; after != null; ) {
      String from = after;
      Span span =
          limit
              .read(
                  () ->
                      jdbc.query(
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

  /**
   * Every id that exists from the first page to the last. {@code beforePage} may throw to end it.
   */
  public Iterator<List<String>> ids(Runnable beforePage) {
    return new AbstractIterator<>() {
      private String after = "";

      @Override
      protected @Nullable List<String> computeNext() {
        beforePage.run();
        List<String> page =
            limit.read(
                () ->
                    jdbc.query(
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

  /**
   * Up to {@code count} accounts, the last changed first. Fewer if a few accounts fill the history.
   */
  public List<AccountId> recentlyChanged(int count) {
    return limit.read(
        () ->
            jdbc.query(
                """
                select account_id
                from (select account_id, changed_at from account_history order by changed_at desc limit ?) recent
                group by account_id order by max(changed_at) desc limit ?
                """,
                (row, n) -> new AccountId(row.getString(1)),
                count + 100_000,
                count));
  }
}
