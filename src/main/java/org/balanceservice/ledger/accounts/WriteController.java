package org.balanceservice.ledger.accounts;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.KeyRequired;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.api.Sender;
import org.balanceservice.api.WriteReply;
import org.balanceservice.ledger.commit.WriteQueue;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Versions;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The commands on one account. A write that waits long for its group holds no thread. */
@RestController
@Tag(name = "Accounts")
record WriteController(WriteQueue queue) {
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

  record NewAccount(
      String accountId,
      @Nullable String currency,
      @Nullable String reference,
      @Schema(description = "Stored only if the account is new")
          @Nullable Map<String, String> metadata) {}

  record Terms(
      @Nullable BigDecimal creditLimit, @Nullable Boolean frozen, @Nullable String reference) {}

  @Operation(summary = "Create an account or set its balance")
  @ApiResponse(responseCode = "200")
  @ApiResponse(responseCode = "201")
  @PutMapping("/balance/{id}")
  @Endpoint(scope = Scope.WRITE, lane = Lane.WRITES)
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
        .thenApply(WriteReply.ofAccount(request));
  }

  @Operation(summary = "Credit or debit an account, once for each Idempotency-Key")
  @PostMapping("/balance/{id}/adjustments")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<Account>> adjustBalance(
      @PathVariable AccountId id,
      Preconditions conditions,
      @KeyRequired Sender sender,
      @RequestBody Adjustment body,
      HttpServletRequest request) {
    Memo memo = sender.memo(body.reference);
    return queue
        .submit(new Command.Adjust(id, body.amount, body.currency, conditions, memo))
        .thenApply(WriteReply.ofAccount(request));
  }

  @Operation(summary = "Delete an empty account")
  @ApiResponse(responseCode = "204")
  @DeleteMapping("/balance/{id}")
  @Endpoint(scope = Scope.WRITE, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<Void>> deleteAccount(
      @PathVariable AccountId id, Preconditions conditions, Sender sender) {
    return queue
        .submit(new Command.Delete(id, conditions, sender.memo(null)))
        .thenApply(receipt -> WriteReply.status(204, receipt).build());
  }

  @Operation(summary = "Open an empty account, unless it exists")
  @ApiResponse(responseCode = "200")
  @ApiResponse(responseCode = "201")
  @PostMapping("/balance")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<Account>> openAccount(
      Preconditions conditions,
      @RequestBody NewAccount body,
      Sender sender,
      HttpServletRequest request) {
    Memo memo = sender.memo(body.reference);
    return queue
        .submit(
            new Command.Open(
                new AccountId(body.accountId),
                body.currency,
                conditions,
                memo,
                Metadata.of(body.metadata)))
        .thenApply(WriteReply.ofAccount(request));
  }

  @Operation(summary = "Set an account's credit limit, or freeze or unfreeze it")
  @PatchMapping("/balance/{id}")
  @Endpoint(scope = Scope.WRITE, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<Account>> changeTerms(
      @PathVariable AccountId id,
      Preconditions conditions,
      @RequestBody Terms body,
      Sender sender,
      HttpServletRequest request) {
    Memo memo = sender.memo(body.reference);
    return queue
        .submit(new Command.Patch(id, body.creditLimit, body.frozen, conditions, memo))
        .thenApply(WriteReply.ofAccount(request));
  }
}
