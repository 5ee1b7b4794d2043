package org.balanceservice.write;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.Account;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Command;
import org.balanceservice.account.Memo;
import org.balanceservice.account.Preconditions;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Versions;
import org.balanceservice.api.KeyRequired;
import org.balanceservice.api.Sender;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Sets, adjusts and deletes accounts. A write that waits long for its group holds no thread. */
@RestController
@Tag(name = "Accounts")
final class WriteController {
  /** Takes all that a GET returns. {@code available} and {@code held} follow from the rest. */
  record NewBalance(
      BigDecimal balance,
      @Nullable String currency,
      @Nullable String reference,
      @Schema(description = "Acts as If-Match") @Nullable Long version,
      @Schema(description = "Must be the id in the path") @Nullable String accountId,
      @Schema(description = "Must be the account's") @Nullable BigDecimal creditLimit,
      @Schema(description = "Must be the account's") @Nullable Boolean frozen,
      @Nullable BigDecimal available,
      @Nullable BigDecimal held) {}

  record Adjustment(BigDecimal amount, @Nullable String currency, @Nullable String reference) {}

  private final WriteQueue queue;

  WriteController(WriteQueue queue) {
    this.queue = queue;
  }

  @Operation(summary = "Create an account or set its balance")
  @ApiResponse(responseCode = "200")
  @ApiResponse(responseCode = "201")
  @PutMapping("/balance/{id}")
  CompletableFuture<ResponseEntity<Account>> setBalance(
      @PathVariable AccountId id,
      Preconditions given,
      @RequestBody NewBalance body,
      Sender sender,
      HttpServletRequest request) {
    if (body.accountId != null && !body.accountId.equals(id.value())) {
      throw Problem.INVALID_BODY.because(
          "The field 'accountId' names another account than the path does.");
    }
    Preconditions conditions =
        body.version == null
            ? given
            : new Preconditions(
                Objects.requireNonNullElse(given.ifMatch(), Versions.ANY).only(body.version),
                given.ifNoneMatch());
    Memo memo = sender.memo(body.reference);
    return queue
        .submit(
            new Command.SetBalance(
                id, body.balance, body.currency, body.creditLimit, body.frozen, conditions, memo))
        .thenApply(AccountReply.to(request));
  }

  @Operation(summary = "Credit or debit an account, once for each Idempotency-Key")
  @PostMapping("/balance/{id}/adjustments")
  CompletableFuture<ResponseEntity<Account>> adjustBalance(
      @PathVariable AccountId id,
      Preconditions conditions,
      @KeyRequired Sender sender,
      @RequestBody Adjustment body,
      HttpServletRequest request) {
    Memo memo = sender.memo(body.reference);
    return queue
        .submit(new Command.Adjust(id, body.amount, body.currency, conditions, memo))
        .thenApply(AccountReply.to(request));
  }

  @Operation(summary = "Delete an empty account")
  @ApiResponse(responseCode = "204")
  @DeleteMapping("/balance/{id}")
  CompletableFuture<ResponseEntity<Void>> deleteAccount(
      @PathVariable AccountId id, Preconditions conditions, Sender sender) {
    return queue
        .submit(new Command.Delete(id, conditions, sender.memo(null)))
        .thenApply(receipt -> AccountReply.status(204, receipt).build());
  }
}
