package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;

import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The states through which a restore in place takes the database, and in which it may stop. */
class HalfRestoredIT {
  @AutoClose private final TestDatabase database = PostgresServer.shared().newDatabase();

  @Test
  void nothingIsServedOnceTheTriggersAreGone() {
    try (var service = Setup.of(database).start()) {
      Api api = service.api();
      api.put("a", "1").expect(201);
      api.get("a").expect(200);

      database.sql().execute("drop trigger record_update on account");

      api.put("a", "2").expect(503);
      Waits.until(() -> api.get("a").status() == 503);
      assertThat(database.number("select balance from account where id = 'a'")).isOne();
    }
  }

  @Test
  void tablesThatAreNotBackYetAreAnOutage() {
    try (var service = Setup.of(database).set("balance.lease", "10s").start()) {
      Api api = service.api();
      api.put("a", "1").expect(201);

      database.sql().execute("drop view current_timeline");

      api.put("a", "2").expect(503);
      api.send("GET", "/accounts").expect(503);
    }
  }
}
