package org.balanceservice.ledger.metadata;

import com.google.common.util.concurrent.Uninterruptibles;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Metadata;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.tables.MetadataRow;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The metadata of accounts and transfers. Replacing it makes no version and no line of history. */
@RestController
@Tag(name = "Metadata")
final class MetadataController {
  private static final Duration TURN_WAIT = Duration.ofSeconds(1);

  private final MetadataStore store;
  private final MetadataRepository owners;
  private final SettledReads reads;

  /** These writes use the connections of reads, and must leave them most. */
  private final Semaphore turns = new Semaphore(2, true);

  MetadataController(MetadataStore store, MetadataRepository owners, SettledReads reads) {
    this.store = store;
    this.owners = owners;
    this.reads = reads;
  }

  @Operation(summary = "Read an account's metadata")
  @GetMapping("/balance/{id}/metadata")
  @Endpoint(scope = Scope.READ, lane = Lane.READS)
  CompletableFuture<Map<String, String>> getAccountMetadata(@PathVariable AccountId id) {
    return reads.run(() -> store.read(() -> owners.account(id)));
  }

  @Operation(summary = "Replace an account's metadata, or erase it with {}")
  @PutMapping("/balance/{id}/metadata")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.WRITES)
  CompletableFuture<Map<String, String>> setAccountMetadata(
      @PathVariable AccountId id, @RequestBody Map<String, String> body) {
    return replace(() -> owners.account(id), new Metadata(body));
  }

  @Operation(summary = "Read a transfer's metadata")
  @GetMapping("/transfers/{id}/metadata")
  @Endpoint(scope = Scope.READ, lane = Lane.READS)
  CompletableFuture<Map<String, String>> getTransferMetadata(@PathVariable String id) {
    Command.Transfer.checkId(id);
    return reads.run(() -> store.read(() -> owners.transfer(id)));
  }

  @Operation(summary = "Replace a transfer's metadata, or erase it with {}")
  @PutMapping("/transfers/{id}/metadata")
  @Endpoint(scope = Scope.ADJUST, lane = Lane.WRITES)
  CompletableFuture<Map<String, String>> setTransferMetadata(
      @PathVariable String id, @RequestBody Map<String, String> body) {
    Command.Transfer.checkId(id);
    return replace(() -> owners.transfer(id), new Metadata(body));
  }

  private CompletableFuture<Map<String, String>> replace(
      Supplier<MetadataRow.Owner> owner, Metadata metadata) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(turns, TURN_WAIT)) {
      throw Problem.OVERLOADED.because(
          "Too many changes of metadata are waiting. Nothing was changed.");
    }
    try {
      return reads.run(() -> store.replace(owner, metadata));
    } finally {
      turns.release();
    }
  }
}
