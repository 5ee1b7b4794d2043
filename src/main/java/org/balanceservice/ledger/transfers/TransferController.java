package org.balanceservice.ledger.transfers;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.api.Sender;
import org.balanceservice.api.WriteReply;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.commit.WriteQueue;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Reversals;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Moves money between accounts. A transfer's id is its identity. */
@RestController
@Tag(name = "Transfers and holds")
record TransferController(WriteQueue queue, TransferRepository transfers, SettledReads reads) {
  @Operation(summary = "Apply 1 to 100 legs or reverse a transfer, all or none, once for each id")
  @ApiResponse(responseCode = "201")
  @PutMapping("/transfers/{id}")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<TransferView>> makeTransfer(
      @PathVariable String id,
      @RequestBody NewTransfer body,
      Sender sender,
      HttpServletRequest request) {
    String location = WriteReply.location(request.getContextPath() + "/transfers", id);
    return queue
        .submit(body.command(id, sender))
        .thenApply(
            receipt ->
                WriteReply.status(201, receipt)
                    .header("Location", location)
                    .body(
                        TransferView.of(
                            id, Objects.requireNonNull(receipt.transfer()), Reversals.NONE)));
  }

  @Operation(summary = "Read a transfer")
  @GetMapping("/transfers/{id}")
  @Endpoint(scope = Scope.READ, lane = Lane.READS)
  CompletableFuture<TransferView> getTransfer(@PathVariable String id) {
    Command.Transfer.checkId(id);
    return reads.run(() -> transfers.read(List.of(id)).apply(id));
  }
}
