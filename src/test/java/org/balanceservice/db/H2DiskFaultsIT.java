package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** After one failure of H2's disk nothing is acknowledged, and the probes ask for a restart. */
class H2DiskFaultsIT {
  @ParameterizedTest
  @EnumSource
  void instanceFailsLivenessAndARestartFindsEveryAcknowledgedWrite(
      FaultyDisk.Fault fault, @TempDir Path directory) {
    Setup setup = Setup.of().set("spring.datasource.url", FaultyDisk.urlIn(directory));
    try (ServiceContext service = setup.start()) {
      Api api = service.api();
      api.put("kept", "1.00").expect(201);

      FaultyDisk.NEXT.set(fault);
      if (fault == FaultyDisk.Fault.FULL) {
        api.put("lost", "2.00").expect(503);
      }

      // With no write under way, it is a sync in the background that fails.
      Waits.until(() -> api.send("GET", "/actuator/health/liveness").status() == 503);
      assertThat(api.isReady()).isFalse();
      api.put("kept", "3.00").expect(503);
    }
    try (ServiceContext restarted = setup.start()) {
      assertThat(restarted.api().get("kept").expect(200).balance()).isEqualTo("1.00");
    }
  }
}
