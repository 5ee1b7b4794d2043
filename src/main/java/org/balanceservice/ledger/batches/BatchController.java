package org.balanceservice.ledger.batches;

import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.security.Principal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.api.Caller;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.commit.BatchQueue;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Sequence;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Takes many operations in one request. */
@RestController
@Tag(name = "Transfers and holds")
record BatchController(BatchQueue queue, ReversalSizes sizes) {
  record NewBatch(
      @ArraySchema(
              schema = @Schema(implementation = Operation.OneOf.class),
              minItems = 1,
              maxItems = 5000)
          @JsonDeserialize(using = OperationsReader.class)
          List<Operation> operations,
      @Schema(description = "All of the operations or none") @Nullable Boolean atomic) {}

  record BatchResults(List<Outcome> results) {}

  @io.swagger.v3.oas.annotations.Operation(
      summary = "Apply 1 to 5,000 operations in order, each as it would be alone")
  @PostMapping("/batch")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.BATCHES, maxBodyBytes = Endpoint.LARGEST_BODY)
  CompletableFuture<BatchResults> applyBatch(
      @RequestBody NewBatch body, @Nullable Principal caller) {
    boolean atomic = Boolean.TRUE.equals(body.atomic);
    List<Command> commands = new ArrayList<>();
    Map<Integer, Outcome> malformed = new HashMap<>();
    for (Operation operation : body.operations) {
      try {
        commands.add(operation.command(Caller.actor(caller)));
      } catch (Refusal refusal) {
        if (atomic) {
          throw refusal.atOperation(commands.size());
        }
        malformed.put(commands.size() + malformed.size(), Outcome.of(refusal));
      }
    }
    boolean reverses = commands.stream().anyMatch(command -> command.reverses() != null);
    return queue
        .submit(new Sequence(reverses ? sizes.of(commands) : commands, atomic))
        .thenApply(results -> merge(commands, results, malformed));
  }

  private static BatchResults merge(
      List<Command> commands, List<Result> results, Map<Integer, Outcome> malformed) {
    List<Outcome> all = new ArrayList<>();
    int next = 0;
    for (int index = 0; index < commands.size() + malformed.size(); index++) {
      Outcome known = malformed.get(index);
      all.add(known != null ? known : Outcome.of(commands.get(next), results.get(next++)));
    }
    return new BatchResults(all);
  }
}
