package org.balanceservice.ledger.history;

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
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.db.Page;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.tables.HistoryRow;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** An account's past. It is kept for good, also after the account is deleted. */
@RestController
@Tag(name = "History")
record HistoryController(
    HistoryRepository history, VersionSearch versions, PastTimes times, SettledReads reads) {
  record Changes(List<HistoryLine> changes) {
    static Changes of(List<HistoryRow> rows) {
      return new Changes(Lists.transform(rows, HistoryLine::of));
    }
  }

  @Operation(summary = "List an account's changes, newest first")
  @GetMapping("/balance/{id}/history")
  @Endpoint(scope = Scope.READ, lane = Lane.LISTS)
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
      // It is empty only for an id that never existed, which tells of no commit.
      return reads
          .run(
              () -> history.findLatest(id.value(), Limit.of(limit)),
              page -> page.stream().findFirst().orElseThrow(id::notFound).logPosition)
          .thenApply(Changes::of);
    }
    return reads.run(
        () -> {
          VersionSearch.Range range = versions.between(id, from, to);
          if (range.newest() == 0) {
            throw id.notFound();
          }
          long last = before == null ? range.last() : Math.min(range.last(), before - 1);
          long first = range.first();
          if (transferId != null) {
            long only = versions.inTransfer(id, AccountId.fromQuery(transferId)).orElse(0L);
            first = Math.max(first, only);
            last = Math.min(last, only);
          }
          return Changes.of(history.findMatching(id.value(), first, last, Limit.of(limit), values));
        });
  }

  /** OpenAPI has one operation for a path, and the plain read describes this parameter. */
  @Hidden
  @GetMapping(path = "/balance/{id}", params = "asOf")
  @Endpoint(scope = Scope.READ, lane = Lane.READS)
  CompletableFuture<Account> getBalanceAsOf(
      @PathVariable AccountId id, @RequestParam Instant asOf, Preconditions conditions) {
    return times
        .whenPast(asOf)
        .thenCompose(past -> reads.run(() -> accountAt(id, past, conditions)));
  }

  private Account accountAt(AccountId id, Instant asOf, Preconditions conditions) {
    Account account =
        history
            .findByAccountIdAndVersion(id.value(), times.finalVersionBefore(id, asOf.plusNanos(1)))
            .map(HistoryRow::toAccount)
            .filter(Account::exists)
            .orElseThrow(
                () ->
                    Problem.ACCOUNT_NOT_FOUND
                        .because("There was no account %s at %s.".formatted(id, asOf))
                        .on(id));
    conditions.check(account);
    return account;
  }

  private static void filter(Map<String, String> values, String name, @Nullable String value) {
    if (value != null) {
      values.put(name, Page.checkText(name, value));
    }
  }
}
