package org.balanceservice.history;

import com.google.common.util.concurrent.Uninterruptibles;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.balanceservice.account.Problem;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.db.Settled;
import org.balanceservice.db.Transaction;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Reports that read all the books, each from one snapshot. */
@RestController
@Tag(name = "Administration")
final class BooksController {
  private static final Duration TURN_WAIT = Duration.ofSeconds(10);

  record Total(long accounts, String balance, String held) {}

  record Totals(Map<String, Total> totals) {}

  record AuditReport(List<Audit.Fault> faults) {}

  private final Database database;
  private final Freshness freshness;
  private final Settled settled;

  /** One report at a time leaves a bulk connection for an import or an export. */
  private final Semaphore turn = new Semaphore(1, true);

  BooksController(Database database, Freshness freshness, Settled settled) {
    this.settled = settled;
    this.database = database;
    this.freshness = freshness;
  }

  @Operation(summary = "Add up the accounts of each currency")
  @GetMapping("/admin/totals")
  CompletableFuture<Totals> getTotals() {
    return report(BooksController::totals);
  }

  @Operation(summary = "Check that balances, holds and transfers add up")
  @PostMapping("/admin/audit")
  CompletableFuture<AuditReport> audit() {
    return report(snapshot -> new AuditReport(Audit.faults(snapshot, freshness::checkRunning)));
  }

  private <T> CompletableFuture<T> report(Function<Transaction, T> work) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turn, TURN_WAIT)) {
      throw Problem.OVERLOADED.because("This instance is running an audit or adding up totals.");
    }
    try {
      return settled.run(
          timeline -> {
            T report = database.inOneSnapshot(Pool.BULK, timeline, work);
            database.dialect().awaitDurable();
            return report;
          });
    } finally {
      turn.release();
    }
  }

  private static Totals totals(Transaction snapshot) {
    Map<String, Total> totals = new TreeMap<>();
    snapshot
        .trip()
        .query(
            "select t.*, "
                + AccountRows.decimals("t")
                + " from (select currency, count(*) as accounts,"
                + " sum(balance) as balance, sum(held) as held from account group by currency) t",
            row -> {
              Integer decimals = row.getObject("decimals", Integer.class);
              totals.put(
                  row.getString("currency"),
                  new Total(
                      row.getLong("accounts"),
                      StoredAmount.text(row.getBigDecimal("balance"), decimals),
                      StoredAmount.text(row.getBigDecimal("held"), decimals)));
            })
        .run();
    return new Totals(totals);
  }
}
