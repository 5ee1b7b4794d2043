package org.balanceservice.write;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Command;
import org.balanceservice.account.Leg;
import org.balanceservice.account.Memo;
import org.balanceservice.account.Past.PastTransfer;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.api.Sender;
import org.balanceservice.db.SettledReads;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Moves money between accounts. A transfer's id is its identity. */
@RestController
@Tag(name = "Transfers and holds")
final class TransferController {
  record NewLeg(String from, String to, BigDecimal amount) {}

  record NewTransfer(List<NewLeg> legs, @Nullable String reference) {}

  private final WriteQueue queue;
  private final SettledReads reads;

  TransferController(WriteQueue queue, SettledReads reads) {
    this.queue = queue;
    this.reads = reads;
  }

  @Operation(summary = "Apply 1 to 100 legs, all or none, once for each id")
  @ApiResponse(responseCode = "201")
  @PutMapping("/transfers/{id}")
  CompletableFuture<ResponseEntity<TransferView>> makeTransfer(
      @PathVariable String id,
      @RequestBody NewTransfer body,
      Sender sender,
      HttpServletRequest request) {
    List<Leg> legs = new ArrayList<>();
    for (NewLeg leg : body.legs) {
      try {
        legs.add(new Leg(new AccountId(leg.from), new AccountId(leg.to), leg.amount));
      } catch (Refusal refusal) {
        throw refusal.about("Leg " + (legs.size() + 1)).atLeg(legs.size() + 1);
      }
    }
    Memo memo = sender.memo(body.reference);
    String location = AccountReply.location(request.getContextPath() + "/transfers", id);
    return queue
        .submit(new Command.Transfer(id, legs, memo))
        .thenApply(
            receipt ->
                AccountReply.status(201, receipt)
                    .header("Location", location)
                    .body(TransferView.of(id, new PastTransfer(legs, memo, receipt.accounts()))));
  }

  @Operation(summary = "Read a transfer")
  @GetMapping("/transfers/{id}")
  CompletableFuture<TransferView> getTransfer(@PathVariable String id) {
    Command.Transfer.checkId(id);
    return reads.read(
        trip -> {
          Named<PastTransfer> found = new Named<>("Transfer");
          TransferRows.read(trip, List.of(id), found);
          trip.run();
          PastTransfer transfer = found.get(id);
          if (transfer == null) {
            throw Problem.TRANSFER_NOT_FOUND.because("There is no transfer " + id + ".");
          }
          return TransferView.of(id, transfer);
        });
  }
}
