package org.balanceservice.history;

import com.google.common.collect.Lists;
import io.swagger.v3.oas.annotations.Hidden;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Preconditions;
import org.balanceservice.account.Problem;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.Database;
import org.balanceservice.db.LoadLimit;
import org.balanceservice.db.Page;
import org.balanceservice.db.Pool;
import org.balanceservice.db.Settled;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** An account's past. It is kept for good, also after the account is deleted. */
@RestController
@Tag(name = "History")
final class HistoryController {
  private static final String LATEST =
      "select h.log_position, "
          + HistoryLine.COLUMNS
          + " from account_history h where h.account_id = ?"
          + " order by h.account_id desc, h.version desc limit ?";

  record Changes(List<HistoryLine> changes) {}

  private final HistoryRows rows;
  private final VersionSearch versions;
  private final DatabaseClock clock;
  private final Database database;
  private final LoadLimit loads;
  private final Settled settled;

  HistoryController(
      HistoryRows rows,
      VersionSearch versions,
      DatabaseClock clock,
      Database database,
      LoadLimit loads,
      Settled settled) {
    this.rows = rows;
    this.versions = versions;
    this.clock = clock;
    this.database = database;
    this.loads = loads;
    this.settled = settled;
  }

  @Operation(summary = "List an account's changes, newest first")
  @GetMapping("/balance/{id}/history")
  CompletableFuture<Changes> getHistory(
      @PathVariable AccountId id,
      @Parameter(description = "Only versions below this") @RequestParam(required = false)
          @Nullable Long before,
      @RequestParam(defaultValue = "50") int limit,
      @Parameter(description = "Inclusive") @RequestParam(required = false) @Nullable Instant from,
      @Parameter(description = "Exclusive") @RequestParam(required = false) @Nullable Instant to,
      @RequestParam(required = false) @Nullable String reference,
      @RequestParam(required = false) @Nullable String actor,
      @RequestParam(required = false) @Nullable String transferId,
      @RequestParam(required = false) @Nullable String holdId) {
    if (before != null && before < 1) {
      throw Problem.INVALID_PARAMETER.because("'before' is a version, so it must be at least 1.");
    }
    Page.checkLimit(limit);
    Times.checkOrder(from, to);
    Map<String, String> values = new LinkedHashMap<>();
    filter(values, "reference", reference);
    filter(values, "actor", actor);
    filter(values, "transferId", transferId == null ? null : AccountId.fromQuery(transferId));
    filter(values, "holdId", holdId == null ? null : AccountId.fromQuery(holdId));
    if (before == null && from == null && to == null && values.isEmpty()) {
      return latest(id, limit);
    }
    return settled.run(
        timeline -> {
          long newest = versions.newest(id);
          long first = from == null ? 1 : versions.lastBefore(id, from, newest) + 1;
          long end = to == null ? newest : versions.lastBefore(id, to, newest);
          long last = before == null ? end : Math.min(end, before - 1);
          return new Changes(
              loads.read(() -> rows.page(id.value(), first, last, Limit.of(limit), values)));
        });
  }

  /**
   * The usual page takes one round trip, where a transaction of JPA's takes three. It is empty only
   * for an id that never existed, which tells of no commit.
   */
  private CompletableFuture<Changes> latest(AccountId id, int limit) {
    record Logged(HistoryLine line, long position) {}
    RowMapper<Logged> logged =
        (row, n) -> new Logged(HistoryLine.of(row), row.getLong("log_position"));
    return settled
        .run(
            timeline ->
                loads.read(
                    () ->
                        database
                            .trip(Pool.LOADS, timeline)
                            .list(LATEST, logged, id.value(), limit)),
            page -> page.stream().findFirst().orElseThrow(id::notFound).position)
        .thenApply(page -> new Changes(Lists.transform(page, Logged::line)));
  }

  /** OpenAPI has one operation for a path, and the plain read describes this parameter. */
  @Hidden
  @GetMapping(path = "/balance/{id}", params = "asOf")
  CompletableFuture<Account> getBalanceAsOf(
      @PathVariable AccountId id, @RequestParam Instant asOf, Preconditions conditions) {
    return clock.whenPast(asOf).thenCompose(past -> accountAt(id, past, conditions));
  }

  private CompletableFuture<Account> accountAt(
      AccountId id, Instant asOf, Preconditions conditions) {
    return settled.run(
        timeline -> {
          long version = versions.finalBefore(id, asOf.plusNanos(1));
          Account account = loads.read(() -> state(id, version));
          if (!account.exists()) {
            throw Problem.ACCOUNT_NOT_FOUND
                .because("There was no account %s at %s.".formatted(id, asOf))
                .on(id);
          }
          conditions.check(account);
          return account;
        });
  }

  private Account state(AccountId id, long version) {
    return database
        .trip(Pool.LOADS)
        .list(
            "select h.kind, "
                + AccountRows.state("h")
                + " from account_history h where h.account_id = ? and h.version = ?",
            (row, n) -> AccountRows.ofHistory(id, row),
            id.value(),
            version)
        .stream()
        .findFirst()
        .orElse(Account.absent(id, 0));
  }

  private static void filter(Map<String, String> values, String name, @Nullable String value) {
    if (value != null) {
      values.put(name, Page.checkText(name, value));
    }
  }
}
