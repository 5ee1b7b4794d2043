package org.balanceservice.ledger.tables;

import java.util.List;
import org.balanceservice.db.RoundTrip;

/**
 * The table {@code transfer_block}: which blocks of an account's versions have a line of a
 * transfer. A search needs it to jump over other lines, such as millions of metered debits. An
 * index of those lines would do as well, but slows batches by a tenth.
 */
public final class TransferBlocks {
  /** Block n has the versions from n times this on. It is part of the storage format. */
  public static final int SIZE = 64;

  /** The writer holds the accounts, so no other can add the same row. */
  private static final String ADD =
      """
      insert into transfer_block (account_id, block)
      select id, n from unnest(cast(? as varchar array), cast(? as bigint array)) u(id, n)
      where (select 1 from transfer_block where account_id = u.id and block = u.n) is null""";

  private record Block(String account, long number) {}

  private TransferBlocks() {}

  public static void add(RoundTrip trip, List<HistoryRow.New> lines) {
    List<Block> blocks =
        lines.stream()
            .filter(line -> line.transferId() != null)
            .map(line -> new Block(line.after().id().value(), line.after().version() / SIZE))
            .distinct()
            .toList();
    if (!blocks.isEmpty()) {
      trip.update(
          ADD,
          blocks.stream().map(Block::account).toArray(String[]::new),
          blocks.stream().map(Block::number).toArray(Long[]::new));
    }
  }
}
