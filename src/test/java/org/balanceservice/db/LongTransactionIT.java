package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.balanceservice.ledger.accounts.OnAPair;
import org.balanceservice.ledger.accounts.Waits;
import org.junit.jupiter.api.Test;

/** What the heartbeat reads does not grow with what an open transaction keeps or has written. */
class LongTransactionIT extends OnAPair {
  private static final int CHANGES = 15_000;

  @Test
  void beatsStepOverNeitherOldChangesNorUncommittedOnes() throws SQLException {
    String insert = "insert into account select '%s-' || n, 1, 'CNY' from generate_series(1, %d) n";
    try (Connection dump = pair.database().connect();
        Connection writer = pair.database().connect()) {
      dump.setAutoCommit(false);
      dump.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      dump.createStatement().execute("select count(*) from account");
      writer.setAutoCommit(false);
      writer.createStatement().execute(insert.formatted("open", CHANGES));
      pair.database().sql().execute(insert.formatted("done", CHANGES));
      pair.passOneLease();
      pair.assertBothShow("done-1", "1.00");
      // Each instance has read the committed lines once, and PostgreSQL has counted that.
      long before = Waits.patiently().until(LongTransactionIT::entriesRead, n -> n >= 2 * CHANGES);

      for (int i = 0; i < 50; i++) {
        a.put("done-1", String.valueOf(i)).expect(200);
        pair.assertBothShow("done-1", i + ".00");
      }

      long after = Waits.patiently().until(LongTransactionIT::entriesRead, n -> n >= before + 100);
      assertThat(after - before).as("the sweeper may read them once more").isLessThan(4L * CHANGES);
      a.get("open-1").expect(404);
      writer.commit();
    }
    pair.passOneLease();
    pair.assertBothShow("open-1", "1.00");
  }

  private static long entriesRead() {
    return pair.database()
        .number(
            "select idx_tup_read from pg_stat_user_indexes where indexrelname = 'account_history_by_position'");
  }
}
