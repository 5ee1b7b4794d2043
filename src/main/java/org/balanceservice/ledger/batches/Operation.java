package org.balanceservice.ledger.batches;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.balanceservice.api.Sender;
import org.balanceservice.ledger.holds.HoldCapture;
import org.balanceservice.ledger.holds.NewHold;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.transfers.NewTransfer;
import org.jspecify.annotations.Nullable;

/** One entry of a batch. */
interface Operation {
  /** The command that it asks for, or a {@link Refusal}. */
  Command command(@Nullable String actor);

  /** An entry as it is written: the kind of operation, and the fields of that kind's request. */
  @Schema(name = "Operation", description = "Exactly one of these.")
  record OneOf(
      @Nullable Transfer transfer,
      @Nullable Adjustment adjustment,
      @Nullable Open open,
      @Nullable Hold hold,
      @Nullable Capture capture,
      @JsonProperty("void") @Nullable Release release) {

    Operation chosen() {
      List<Operation> given =
          Stream.<@Nullable Operation>of(transfer, adjustment, open, hold, capture, release)
              .filter(Objects::nonNull)
              .toList();
      if (given.size() != 1) {
        throw notOne();
      }
      return given.get(0);
    }

    static Refusal notOne() {
      return Problem.INVALID_BODY.because(
          "An operation is an object with one field: transfer, adjustment, open, hold, capture or void.");
    }
  }

  record Transfer(
      String transferId,
      @Nullable List<NewTransfer.NewLeg> legs,
      @Nullable String reverses,
      @Nullable String reference,
      @Nullable Map<String, String> metadata,
      @Nullable String idempotencyKey)
      implements Operation {
    @Override
    public Command command(@Nullable String actor) {
      return new NewTransfer(legs, reverses, reference, metadata)
          .command(transferId, sender(actor, idempotencyKey));
    }
  }

  record Adjustment(
      String accountId,
      BigDecimal amount,
      @Nullable String currency,
      @Nullable String reference,
      @Schema(description = "Required") @Nullable String idempotencyKey)
      implements Operation {
    @Override
    public Command command(@Nullable String actor) {
      if (idempotencyKey == null) {
        throw Problem.IDEMPOTENCY_KEY_REQUIRED.because(
            "An adjustment needs an 'idempotencyKey', so that a retry can't apply it twice.");
      }
      Memo memo = sender(actor, idempotencyKey).memo(reference);
      return new Command.Adjust(
          new AccountId(accountId), amount, currency, Preconditions.NONE, memo);
    }
  }

  record Open(
      String accountId,
      @Nullable String currency,
      @Nullable String reference,
      @Nullable Map<String, String> metadata,
      @Nullable String idempotencyKey)
      implements Operation {
    @Override
    public Command command(@Nullable String actor) {
      Memo memo = sender(actor, idempotencyKey).memo(reference);
      return new Command.Open(
          new AccountId(accountId), currency, Preconditions.NONE, memo, Metadata.of(metadata));
    }
  }

  record Hold(
      String holdId,
      String accountId,
      BigDecimal amount,
      @Nullable Long expiresInSeconds,
      @Nullable String reference,
      @Nullable String idempotencyKey)
      implements Operation {
    @Override
    public Command command(@Nullable String actor) {
      return new NewHold(accountId, amount, expiresInSeconds, reference)
          .command(holdId, sender(actor, idempotencyKey));
    }
  }

  record Capture(
      String holdId,
      @Nullable BigDecimal amount,
      @Nullable String to,
      @Nullable String reference,
      @Nullable String idempotencyKey)
      implements Operation {
    @Override
    public Command command(@Nullable String actor) {
      return new HoldCapture(amount, to, reference).command(holdId, sender(actor, idempotencyKey));
    }
  }

  record Release(String holdId, @Nullable String reference, @Nullable String idempotencyKey)
      implements Operation {
    @Override
    public Command command(@Nullable String actor) {
      return new Command.VoidHold(holdId, sender(actor, idempotencyKey).memo(reference));
    }
  }

  private static Sender sender(@Nullable String actor, @Nullable String sent) {
    String key = sent == null ? null : Sender.parseKey(sent);
    if (sent != null && key == null) {
      throw Problem.INVALID_BODY.because(
          "The field 'idempotencyKey' has 1 to 255 printable ASCII characters.");
    }
    return new Sender(actor, key);
  }
}
