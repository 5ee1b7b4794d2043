package org.balanceservice.ledger.accounts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.db.Page;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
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
      @RequestParam(defaultValue = "100") int limit) {
    String start = AccountId.fromQuery(prefix);
    // A sign alone or a negative number is no id, but is one with a letter after it.
    if (!AccountId.isValid(start) && !AccountId.isValid(start + "a")) {
      throw Problem.INVALID_PARAMETER.because(
          "No account id can start with " + Refusal.quote(start) + ".");
    }
    String last = Page.checkText("after", AccountId.fromQuery(after));
    Page.checkLimit(limit);
    return reads
        .run(
            () ->
                Page.of(
                    limit, rows -> find(start, last, rows), row -> row.id, AccountRow::toAccount))
        .thenApply(page -> new AccountPage(page.items(), page.next(), page.unreadable()));
  }

  private List<AccountRow> find(String prefix, String after, Limit limit) {
    if (prefix.isEmpty()) {
      return accounts.findAfter(after, limit);
    }
    int last = prefix.length() - 1;
    String end = prefix.substring(0, last) + (char) (prefix.charAt(last) + 1);
    return accounts.findInRange(after, prefix, end, limit);
  }
}
