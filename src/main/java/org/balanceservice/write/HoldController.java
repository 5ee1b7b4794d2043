package org.balanceservice.write;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Command;
import org.balanceservice.account.Hold;
import org.balanceservice.account.Memo;
import org.balanceservice.api.Sender;
import org.balanceservice.db.Page;
import org.balanceservice.db.SettledReads;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Reserves funds, and ends the reservation. A hold's id is its identity. */
@RestController
@Tag(name = "Transfers and holds")
final class HoldController {
  record NewHold(
      String accountId,
      BigDecimal amount,
      @Schema(description = "7 days by default") @Nullable Long expiresInSeconds,
      @Nullable String reference) {}

  record HoldCapture(
      @Schema(description = "All of the hold by default") @Nullable BigDecimal amount,
      @Schema(description = "The account to credit, if any") @Nullable String to,
      @Nullable String reference) {}

  record HoldRelease(@Nullable String reference) {}

  record HoldPage(
      List<HoldView> holds,
      @Schema(description = "The next page's 'after'") @JsonInclude(Include.NON_NULL)
          @Nullable String next,
      @Schema(description = "Holds that need repair") @JsonInclude(Include.NON_EMPTY)
          @Nullable List<String> unreadable) {}

  private final WriteQueue queue;
  private final SettledReads reads;

  HoldController(WriteQueue queue, SettledReads reads) {
    this.queue = queue;
    this.reads = reads;
  }

  @Operation(summary = "Reserve funds, once for each id")
  @ApiResponse(responseCode = "201")
  @PutMapping("/holds/{id}")
  CompletableFuture<ResponseEntity<HoldView>> placeHold(
      @PathVariable String id,
      @RequestBody NewHold body,
      Sender sender,
      HttpServletRequest request) {
    Duration life =
        body.expiresInSeconds == null
            ? Hold.DEFAULT_LIFE
            : Duration.ofSeconds(body.expiresInSeconds);
    Memo memo = sender.memo(body.reference);
    String location = AccountReply.location(request.getContextPath() + "/holds", id);
    return queue
        .submit(new Command.PlaceHold(id, new AccountId(body.accountId), body.amount, life, memo))
        .thenApply(
            receipt ->
                AccountReply.status(201, receipt)
                    .header("Location", location)
                    .body(HoldView.of(receipt)));
  }

  @Operation(summary = "Debit a hold or a part of it, and release the rest")
  @PostMapping("/holds/{id}/capture")
  CompletableFuture<ResponseEntity<HoldView>> captureHold(
      @PathVariable String id,
      @RequestBody(required = false) @Nullable HoldCapture body,
      Sender sender) {
    HoldCapture asked = body == null ? new HoldCapture(null, null, null) : body;
    AccountId to = asked.to == null ? null : new AccountId(asked.to);
    return end(new Command.Capture(id, asked.amount, to, sender.memo(asked.reference)));
  }

  @Operation(summary = "Release a hold")
  @PostMapping("/holds/{id}/void")
  CompletableFuture<ResponseEntity<HoldView>> voidHold(
      @PathVariable String id,
      @RequestBody(required = false) @Nullable HoldRelease body,
      Sender sender) {
    String reference = body == null ? null : body.reference;
    return end(new Command.VoidHold(id, sender.memo(reference)));
  }

  @Operation(summary = "Read a hold")
  @GetMapping("/holds/{id}")
  CompletableFuture<HoldView> getHold(@PathVariable String id) {
    Hold.checkId(id);
    return reads.read(
        trip -> {
          Named<Hold> found = new Named<>("Hold");
          HoldRows.read(trip, List.of(id), found);
          trip.run();
          Hold hold = found.get(id);
          if (hold == null) {
            throw Hold.notFound(id);
          }
          return HoldView.of(hold);
        });
  }

  @Operation(summary = "List an account's open holds by id")
  @GetMapping("/balance/{id}/holds")
  CompletableFuture<HoldPage> listHolds(
      @PathVariable AccountId id,
      @RequestParam(defaultValue = "") String after,
      @RequestParam(defaultValue = "" + Page.MAX_LIMIT) int limit) {
    Page.checkText("after", after);
    Page.checkLimit(limit);
    return reads.read(
        trip -> {
          Page<Hold> page = HoldRows.open(trip, id, AccountId.fromQuery(after), limit);
          return new HoldPage(
              page.items().stream().map(HoldView::of).toList(), page.next(), page.unreadable());
        });
  }

  private CompletableFuture<ResponseEntity<HoldView>> end(Command.EndHold ending) {
    return queue
        .submit(ending)
        .thenApply(receipt -> AccountReply.status(200, receipt).body(HoldView.of(receipt)));
  }
}
