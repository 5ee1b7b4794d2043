package org.balanceservice.ledger.accounts;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.Explode;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.enums.ParameterStyle;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.balanceservice.api.AccountView;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.ReadPath;
import org.balanceservice.cache.Reading;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Preconditions;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Reads of accounts. The fast path answers the plain ones before they get here. */
@RestController
@Tag(name = "Accounts")
public record ReadController(ReadPath path) {
  private static final String MAX_STALE =
      "`max-stale=N` accepts, in place of a 503, a value that was known fresh at most N seconds ago.";

  /** Describes a batch to OpenAPI. */
  record Batch(List<Account> balances, List<String> missing) {}

  @Operation(summary = "Read an account")
  @Parameter(
      name = "asOf",
      in = ParameterIn.QUERY,
      description = "The state at this time, from the history.",
      schema = @Schema(type = "string", format = "date-time"))
  @ApiResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = AccountView.class)))
  @ApiResponse(responseCode = "304", content = @Content)
  @GetMapping("/balance/{id}")
  @Endpoint(scope = Scope.READ, lane = Lane.READS)
  CompletableFuture<ResponseEntity<byte[]>> getBalance(
      @PathVariable AccountId id,
      Preconditions conditions,
      @Parameter(description = MAX_STALE) @RequestHeader(name = "Cache-Control", required = false)
          @Nullable String cacheControl,
      HttpServletRequest request) {
    List<String> ifNoneMatch = Collections.list(request.getHeaders("If-None-Match"));
    return answer(
        List.of(id.value()),
        cacheControl,
        readings -> {
          Reading reading = readings.get(0);
          Cached value = reading.value();
          if (value.exists()) {
            conditions.check(id, value.version(), Account.tag(value.version(), value.body()));
          }
          return ReadReply.ofOne(reading, ifNoneMatch);
        });
  }

  @Operation(summary = "Read up to 100 accounts, as one snapshot")
  @ApiResponse(
      responseCode = "200",
      content = @Content(schema = @Schema(implementation = Batch.class)))
  @GetMapping("/balance")
  @Endpoint(scope = Scope.READ, lane = Lane.READS)
  CompletableFuture<ResponseEntity<byte[]>> getBalances(
      @Parameter(
              style = ParameterStyle.FORM,
              explode = Explode.FALSE,
              array = @ArraySchema(schema = @Schema(type = "string"), maxItems = ReadReply.MAX_IDS))
          @RequestParam
          List<String> ids,
      @Parameter(description = MAX_STALE) @RequestHeader(name = "Cache-Control", required = false)
          @Nullable String cacheControl,
      HttpServletRequest request) {
    // As they were sent: Spring would trim each id, and take no id for an empty list.
    String sent = String.join(",", request.getParameterValues("ids"));
    return answer(ReadReply.ids(AccountId.fromQuery(sent)), cacheControl, ReadReply::ofMany);
  }

  private CompletableFuture<ResponseEntity<byte[]>> answer(
      List<String> ids, @Nullable String cacheControl, Function<List<Reading>, ReadReply> reply) {
    return path.read(ids, MaxStale.seconds(cacheControl))
        .thenApply(reply.andThen(ReadReply::toEntity));
  }
}
