package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.Test;

/** What the end of a value's life does to a busy account and to an idle one. */
class ExpiryIT {
  @Test
  void busyValueIsRefreshedBeforeItExpiresAndAnIdleOneExpires() {
    Setup setup = Setup.of().set("balance.cache.ttl", "5s").set("balance.lease", Pair.LEASE);
    try (ServiceContext service = setup.start()) {
      Api api = service.api();
      api.put("idle", "1.00").expect(201);
      api.put("busy", "1.00").expect(201);
      api.get("idle").expect(200);
      api.get("busy").expect(200);
      long loads = api.count("/database/loads");

      Waits.patiently()
          .during(Duration.ofSeconds(7))
          .until(
              () -> {
                assertThat(api.get("busy").tier()).isEqualTo("near");
                return true;
              });

      assertThat(api.count("/database/loads") - loads).isBetween(1L, 4L);
      assertThat(api.get("idle").tier()).isEqualTo("database");
    }
  }
}
