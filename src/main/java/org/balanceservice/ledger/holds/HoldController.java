package org.balanceservice.ledger.holds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.google.common.collect.Lists;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.api.Sender;
import org.balanceservice.api.WriteReply;
import org.balanceservice.db.Page;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.commit.WriteQueue;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Hold;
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
record HoldController(WriteQueue queue, HoldRepository holds, SettledReads reads) {
  record HoldRelease(@Nullable String reference) {}

  record HoldPage(
      List<HoldView> holds,
      @Schema(description = "The next page's 'after'") @JsonInclude(Include.NON_NULL)
          @Nullable String next,
      @Schema(description = "Holds that need repair") @JsonInclude(Include.NON_EMPTY)
          @Nullable List<String> unreadable) {}

  @Operation(summary = "Reserve funds, once for each id")
  @ApiResponse(responseCode = "201")
  @PutMapping("/holds/{id}")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<HoldView>> placeHold(
      @PathVariable String id,
      @RequestBody NewHold body,
      Sender sender,
      HttpServletRequest request) {
    String location = WriteReply.location(request.getContextPath() + "/holds", id);
    return queue
        .submit(body.command(id, sender))
        .thenApply(
            receipt ->
                WriteReply.status(201, receipt)
                    .header("Location", location)
                    .body(HoldView.of(receipt)));
  }

  @Operation(summary = "Debit a hold or a part of it, and release the rest")
  @PostMapping("/holds/{id}/capture")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<HoldView>> captureHold(
      @PathVariable String id,
      @RequestBody(required = false) @Nullable HoldCapture body,
      Sender sender) {
    HoldCapture asked = body == null ? new HoldCapture(null, null, null) : body;
    return end(asked.command(id, sender));
  }

  @Operation(summary = "Release a hold")
  @PostMapping("/holds/{id}/void")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<HoldView>> voidHold(
      @PathVariable String id,
      @RequestBody(required = false) @Nullable HoldRelease body,
      Sender sender) {
    String reference = body == null ? null : body.reference;
    return end(new Command.VoidHold(id, sender.memo(reference)));
  }

  @Operation(summary = "Read a hold")
  @GetMapping("/holds/{id}")
  @Endpoint(scope = Scope.READ, lane = Lane.READS)
  CompletableFuture<HoldView> getHold(@PathVariable String id) {
    Hold.checkId(id);
    return reads.run(
        () -> HoldView.of(holds.findById(id).orElseThrow(() -> Hold.notFound(id)).toHold()));
  }

  @Operation(summary = "List an account's open holds by id")
  @GetMapping("/balance/{id}/holds")
  @Endpoint(scope = Scope.READ, lane = Lane.LISTS)
  CompletableFuture<HoldPage> listHolds(
      @PathVariable AccountId id,
      @RequestParam(defaultValue = "") String after,
      @RequestParam(defaultValue = "" + Page.MAX_LIMIT) int limit) {
    Page.checkText("after", after);
    Page.checkLimit(limit);
    return reads
        .run(() -> holds.openPage(id, AccountId.fromQuery(after), limit))
        .thenApply(
            page ->
                new HoldPage(
                    Lists.transform(page.items(), HoldView::of), page.next(), page.unreadable()));
  }

  private CompletableFuture<ResponseEntity<HoldView>> end(Command.EndHold ending) {
    return queue
        .submit(ending)
        .thenApply(receipt -> WriteReply.status(200, receipt).body(HoldView.of(receipt)));
  }
}
