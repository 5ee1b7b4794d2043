package org.balanceservice.ops;

import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.api.Caller;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.db.Settled;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
record OpsController(StatusReport status, FleetReports reports, FleetLog log, Settled settled) {
  /** Every instance that runs, or did until lately. */
  record Fleet(List<FleetReports.InstanceReport> instances) {}

  @Operation(summary = "This instance's state and counts, in any outage")
  @GetMapping("/admin/status")
  @Endpoint(scope = Scope.MONITOR, lane = Lane.NONE)
  ResponseEntity<Status> getStatus() {
    return ResponseEntity.ok().cacheControl(CacheControl.noStore()).body(status.now());
  }

  @Operation(summary = "Every instance's state and counts, from the database")
  @GetMapping("/admin/fleet")
  @Endpoint(scope = Scope.MONITOR, lane = Lane.READS)
  ResponseEntity<Fleet> getFleet() {
    return ResponseEntity.ok().cacheControl(CacheControl.noStore()).body(new Fleet(reports.read()));
  }

  /** Ends once no instance can answer from before the flush. */
  @Operation(summary = "Make every instance forget what it cached and rebuild its Bloom gate")
  @PostMapping("/admin/cache/flush")
  @Endpoint(scope = Scope.ADMIN, lane = Lane.WRITES)
  @ResponseStatus(HttpStatus.NO_CONTENT)
  CompletableFuture<ResponseEntity<Void>> flushCaches() {
    return settled.run(
        timeline -> {
          log.flush(timeline);
          return ResponseEntity.noContent().build();
        });
  }

  /** The name is what history records as the actor. A key may have none. */
  record Identity(@Nullable String name, String scope) {}

  @Operation(summary = "The name and scope of the key or token that was sent")
  @GetMapping("/caller")
  @Endpoint(scope = Scope.MONITOR, lane = Lane.READS)
  Identity getCaller(Caller caller) {
    return new Identity(Caller.actor(caller), caller.scope().label());
  }
}
