package org.balanceservice.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.google.common.collect.Lists;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.db.AccountRows;
import org.balanceservice.db.Page;
import org.balanceservice.db.RoundTrip;
import org.balanceservice.db.SettledReads;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Accounts in the order of their ids. A page is one state of the database. */
@RestController
@Tag(name = "Accounts")
final class AccountListController {
  record AccountPage(
      List<Account> balances,
      @Schema(description = "The next page's 'after'") @JsonInclude(Include.NON_NULL)
          @Nullable String next,
      @Schema(description = "Accounts that need repair") @JsonInclude(Include.NON_EMPTY)
          @Nullable List<String> unreadable) {}

  private final SettledReads reads;

  AccountListController(SettledReads reads) {
    this.reads = reads;
  }

  @Operation(summary = "List accounts by id")
  @GetMapping("/accounts")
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
        .read(trip -> read(trip, start, last, limit))
        .thenApply(page -> new AccountPage(page.items(), page.next(), page.unreadable()));
  }

  /** A range, since a plan for {@code like ?} can't use the key. */
  private static Page<Account> read(RoundTrip trip, String prefix, String after, int limit) {
    boolean resumes = !after.isEmpty() && after.compareTo(prefix) >= 0;
    String range = resumes ? "a.id > ?" : "a.id >= ?";
    List<String> bounds = Lists.newArrayList(resumes ? after : prefix);
    if (!prefix.isEmpty()) {
      int last = prefix.length() - 1;
      range += " and a.id < ?";
      bounds.add(prefix.substring(0, last) + (char) (prefix.charAt(last) + 1));
    }
    return Page.read(
        trip,
        "select a.id, "
            + AccountRows.state("a")
            + " from account a where "
            + range
            + " order by a.id",
        (row, n) -> AccountRows.of(new AccountId(row.getString("id")), row),
        limit,
        bounds.toArray());
  }
}
