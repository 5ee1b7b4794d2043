package org.balanceservice.ledger.search;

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
import org.balanceservice.ledger.history.Times;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.transfers.TransferView;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Finds transfers. A page is one state of the database. */
@RestController
@Tag(name = "Transfers and holds")
record SearchController(TransferSearch search, SettledReads reads) {
  record TransferPage(
      List<TransferView> transfers,
      @Schema(description = "The next page's 'after'") @JsonInclude(Include.NON_NULL)
          @Nullable String next,
      @Schema(description = "Transfers that need repair") @JsonInclude(Include.NON_EMPTY)
          @Nullable List<String> unreadable) {}

  @Operation(summary = "List the transfers that pass all filters, newest first")
  @GetMapping("/transfers")
  @Endpoint(scope = Scope.READ, lane = Lane.LISTS)
  CompletableFuture<TransferPage> listTransfers(
      @RequestParam(required = false) @Nullable String reference,
      @Parameter(description = "A payer or a payee") @RequestParam(required = false)
          @Nullable String accountId,
      @Parameter(description = "KEY:VALUE") @RequestParam(required = false)
          @Nullable String metadata,
      @Parameter(description = "The transfer that they send back") @RequestParam(required = false)
          @Nullable String reverses,
      @Parameter(description = "Inclusive") @RequestParam(required = false) @Nullable Instant from,
      @Parameter(description = "Exclusive") @RequestParam(required = false) @Nullable Instant to,
      @RequestParam(defaultValue = "") String after,
      @RequestParam(defaultValue = "50") int limit) {
    Page.checkLimit(limit);
    Times.checkOrder(from, to);
    String original = reverses == null ? null : AccountId.fromQuery(reverses);
    if (original != null) {
      Command.Transfer.checkId(original);
    }
    var criteria =
        new Criteria(
            original,
            reference == null ? null : Page.checkText("reference", reference),
            metadata == null ? null : Metadata.Entry.parse(metadata),
            accountId == null ? null : new AccountId(AccountId.fromQuery(accountId)),
            from,
            to);
    String cursor = Page.checkText("after", AccountId.fromQuery(after));
    return reads
        .run(() -> search.page(criteria, cursor, limit))
        .thenApply(page -> new TransferPage(page.items(), page.next(), page.unreadable()));
  }
}
