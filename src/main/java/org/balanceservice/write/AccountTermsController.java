package org.balanceservice.write;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigDecimal;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Command;
import org.balanceservice.account.Memo;
import org.balanceservice.account.Preconditions;
import org.balanceservice.api.Sender;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Opens accounts, and changes their credit limits and whether they are frozen. */
@RestController
@Tag(name = "Accounts")
final class AccountTermsController {
  record NewAccount(String accountId, @Nullable String currency, @Nullable String reference) {}

  record Terms(
      @Nullable BigDecimal creditLimit, @Nullable Boolean frozen, @Nullable String reference) {}

  private final WriteQueue queue;

  AccountTermsController(WriteQueue queue) {
    this.queue = queue;
  }

  @Operation(summary = "Open an empty account, unless it exists")
  @ApiResponse(responseCode = "200")
  @ApiResponse(responseCode = "201")
  @PostMapping("/balance")
  CompletableFuture<ResponseEntity<Account>> openAccount(
      Preconditions conditions,
      @RequestBody NewAccount body,
      Sender sender,
      HttpServletRequest request) {
    Memo memo = sender.memo(body.reference);
    return queue
        .submit(new Command.Open(new AccountId(body.accountId), body.currency, conditions, memo))
        .thenApply(AccountReply.to(request));
  }

  @Operation(summary = "Set an account's credit limit, or freeze or unfreeze it")
  @PatchMapping("/balance/{id}")
  CompletableFuture<ResponseEntity<Account>> changeTerms(
      @PathVariable AccountId id,
      Preconditions conditions,
      @RequestBody Terms body,
      Sender sender,
      HttpServletRequest request) {
    Memo memo = sender.memo(body.reference);
    return queue
        .submit(new Command.Patch(id, body.creditLimit, body.frozen, conditions, memo))
        .thenApply(AccountReply.to(request));
  }
}
