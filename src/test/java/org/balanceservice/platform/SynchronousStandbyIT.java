package org.balanceservice.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.answered;

import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.Test;

/** The synchronous standby is gone, so each commit waits for good. */
class SynchronousStandbyIT {
  private static final int WRITES = 8;

  @Test
  void fewBackendsAreLeftWaitingReadsGoOnAndEachRepeatCountsOnce() {
    try (PostgresServer server = PostgresServer.start()) {
      TestDatabase database = server.newDatabase();
      String impatient = database.url() + "?socketTimeout=2";
      try (ServiceContext service =
          Setup.of(database).set("spring.datasource.url", impatient).start()) {
        Api api = service.api();
        for (int i = 0; i < WRITES; i++) {
          api.put("a" + i, "10").expect(201);
        }

        server.set("synchronous_standby_names", "gone");
        for (int i = 0; i < WRITES; i++) {
          api.adjust("a" + i, "1", "once").expect(503);
        }
        assertThat(
                database.number(
                    "select count(*) from pg_stat_activity where wait_event = 'SyncRep'"))
            .isBetween(1L, 4L);
        for (int i = 0; i < WRITES; i++) {
          api.send("PUT", "/balance/a" + i + "/metadata", "{\"k\":\"v\"}").expect(503);
        }
        assertThat(
                database.number(
                    "select count(*) from pg_stat_activity where wait_event = 'SyncRep'"))
            .isBetween(5L, 8L);
        api.adjust("a0", "1", "once").expect(503);
        assertThat(answered(() -> api.get("a0")).balance()).isEqualTo("10.00");

        server.set("synchronous_standby_names", "");
        for (int i = 0; i < WRITES; i++) {
          String id = "a" + i;
          assertThat(answered(() -> api.adjust(id, "1", "once")).balance()).isEqualTo("11.00");
        }
      }
    }
  }
}
