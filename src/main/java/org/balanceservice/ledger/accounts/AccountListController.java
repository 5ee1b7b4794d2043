package org.balanceservice.ledger.accounts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.db.Page;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.IdRange;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.tables.AccountRow;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Accounts in the order of their ids. A page is one state of the database. */
@RestController
@Tag(name = "Accounts")
record AccountListController(AccountRepository accounts, SettledReads reads) {
  record AccountPage(
      List<Account> balances,
      @Schema(description = "The next page's 'after'") @JsonInclude(Include.NON_NULL)
          @Nullable String next,
      @Schema(description = "Accounts that need repair") @JsonInclude(Include.NON_EMPTY)
          @Nullable List<String> unreadable) {}

  @Operation(summary = "List accounts by id")
  @GetMapping("/accounts")
  @Endpoint(scope = Scope.READ, lane = Lane.LISTS)
  CompletableFuture<AccountPage> listAccounts(
      @RequestParam(defaultValue = "") String prefix,
      @RequestParam(defaultValue = "") String after,
      @RequestParam(defaultValue = "100") int limit,
      @Parameter(description = "KEY:VALUE") @RequestParam(required = false)
          @Nullable String metadata) {
    IdRange ids = IdRange.withPrefix(prefix);
    Metadata.Entry entry = metadata == null ? null : Metadata.Entry.parse(metadata);
    String last = Page.checkText("after", AccountId.fromQuery(after));
    Page.checkLimit(limit);
    return reads
        .run(
            () ->
                Page.of(
                    limit,
                    rows -> find(ids, entry, last, rows),
                    row -> row.id,
                    AccountRow::toAccount))
        .thenApply(page -> new AccountPage(page.items(), page.next(), page.unreadable()));
  }

  private List<AccountRow> find(
      IdRange ids, Metadata.@Nullable Entry entry, String after, Limit limit) {
    if (entry != null) {
      return accounts.findWithMetadata(
          entry.key(), entry.value(), Instant.EPOCH, after, ids.first(), ids.end(), limit);
    }
    return ids.equals(IdRange.ALL)
        ? accounts.findAfter(after, limit)
        : accounts.findInRange(after, ids.first(), ids.end(), limit);
  }
}
