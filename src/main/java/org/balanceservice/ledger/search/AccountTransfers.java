package org.balanceservice.ledger.search;

import static org.balanceservice.ledger.tables.TransferBlocks.SIZE;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.balanceservice.ledger.history.VersionSearch;
import org.balanceservice.ledger.rules.AccountId;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Lists an account's transfers from its history, reading only the blocks that have some. */
@Component
record AccountTransfers(JdbcClient sql, VersionSearch versions) {
  private static final int LINES_AT_ONCE = 512;

  /** Up to {@code limit} ids in the period, newest first, from the one behind {@code after} on. */
  List<String> list(Criteria criteria, @Nullable String after, int limit) {
    AccountId account = Objects.requireNonNull(criteria.account());
    VersionSearch.Range range = versions.between(account, criteria.from(), criteria.to());
    long first = range.first();
    long last =
        after == null
            ? range.last()
            : Math.min(
                range.last(),
                versions.inTransfer(account, after).orElseThrow(TransferSearch::badCursor) - 1);
    // The newest block may have its transfers above the range.
    List<Long> blocks = blocks(account, first / SIZE, last / SIZE, limit + 1);
    List<String> ids = new ArrayList<>();
    for (List<Long> some : Lists.partition(blocks, LINES_AT_ONCE / SIZE)) {
      LongStream lines =
          some.stream().flatMapToLong(n -> LongStream.range(n * SIZE, (n + 1) * SIZE));
      ids.addAll(transfersAt(account, lines.filter(line -> line >= first && line <= last)));
      if (ids.size() >= limit) {
        return ids.subList(0, limit);
      }
    }
    return ids;
  }

  private List<Long> blocks(AccountId account, long first, long last, int limit) {
    return sql.sql(
            "select block from transfer_block where account_id = ? and block between ? and ?"
                + " order by account_id desc, block desc limit ?")
        .params(account.value(), first, last, limit)
        .query((row, n) -> row.getLong(1))
        .list();
  }

  private List<String> transfersAt(AccountId account, LongStream lines) {
    return sql
        .sql(
            """
            select (select transfer_id from account_history where account_id = ? and version = v.n)
            from unnest(cast(? as bigint array)) v(n) order by v.n desc""")
        .params(account.value(), lines.boxed().toArray(Long[]::new))
        .query(String.class)
        .list()
        .stream()
        .filter(Objects::nonNull)
        .toList();
  }
}
