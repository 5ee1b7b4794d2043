package org.balanceservice.ledger.history;

import com.google.common.util.concurrent.Uninterruptibles;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.db.Pool;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.rules.IdRange;
import org.balanceservice.ledger.rules.Problem;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Reports that read all the books, each from one snapshot. */
@RestController
@Tag(name = "Administration")
final class BooksController {
  private static final Duration TURN_WAIT = Duration.ofSeconds(10);

  record Totals(Map<String, CurrencyTotals.Total> totals) {}

  record AuditReport(List<Audit.Fault> faults) {}

  private final CurrencyTotals totals;
  private final PastTimes times;
  private final Audit audit;
  private final SettledReads reads;

  /** One report at a time leaves a bulk connection for an import or an export. */
  private final Semaphore turn = new Semaphore(1, true);

  BooksController(CurrencyTotals totals, PastTimes times, Audit audit, SettledReads reads) {
    this.totals = totals;
    this.times = times;
    this.audit = audit;
    this.reads = reads;
  }

  @Operation(summary = "Add up the accounts of each currency")
  @GetMapping("/admin/totals")
  @Endpoint(scope = Scope.ADMIN, lane = Lane.READS)
  CompletableFuture<Totals> getTotals(
      @Parameter(description = "Only the accounts whose ids start with this")
          @RequestParam(defaultValue = "")
          String prefix,
      @Parameter(description = "As they were at this time") @RequestParam(required = false)
          @Nullable Instant asOf) {
    AllAccounts accounts = times.accounts(IdRange.withPrefix(prefix), asOf);
    return report(() -> new Totals(totals.of(accounts)));
  }

  @Operation(summary = "Check that balances, holds and transfers add up")
  @PostMapping("/admin/audit")
  @Endpoint(scope = Scope.ADMIN, lane = Lane.WRITES)
  CompletableFuture<AuditReport> audit() {
    return report(() -> new AuditReport(audit.faults()));
  }

  private <T> CompletableFuture<T> report(Supplier<T> work) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turn, TURN_WAIT)) {
      throw Problem.OVERLOADED.because("This instance is running an audit or adding up totals.");
    }
    try {
      return reads.run(Pool.BULK, work);
    } finally {
      turn.release();
    }
  }
}
