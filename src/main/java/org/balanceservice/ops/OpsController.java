package org.balanceservice.ops;

import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.db.Settled;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OpsController {
  /** Every instance that runs, or did until lately. */
  record Fleet(List<FleetReports.InstanceReport> instances) {}

  private final StatusReport status;
  private final FleetReports reports;
  private final FleetLog log;
  private final Settled settled;

  OpsController(StatusReport status, FleetReports reports, FleetLog log, Settled settled) {
    this.status = status;
    this.reports = reports;
    this.log = log;
    this.settled = settled;
  }

  @Operation(summary = "This instance's state and counts, in any outage")
  @GetMapping("/admin/status")
  ResponseEntity<Status> getStatus() {
    return ResponseEntity.ok().cacheControl(CacheControl.noStore()).body(status.now());
  }

  @Operation(summary = "Every instance's state and counts, from the database")
  @GetMapping("/admin/fleet")
  ResponseEntity<Fleet> getFleet() {
    return ResponseEntity.ok().cacheControl(CacheControl.noStore()).body(new Fleet(reports.read()));
  }

  /** Ends once no instance can answer from before the flush. */
  @Operation(summary = "Make every instance forget what it cached and rebuild its Bloom gate")
  @PostMapping("/admin/cache/flush")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  CompletableFuture<ResponseEntity<Void>> flushCaches() {
    return settled.run(
        timeline -> {
          log.flush(timeline);
          return ResponseEntity.noContent().build();
        });
  }
}
