package org.balanceservice.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.balanceservice.service.Pair;
import org.balanceservice.service.Waits;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** The change log and the idempotency keys are pruned by age, on both databases. */
class PruningIT {
  @Test
  void oldRowsGoAndYoungOnesAndHistoryStay() {
    Setup setup = Setup.of().set("balance.lease", Pair.LEASE);
    try (TestDatabase database = PostgresServer.shared().newDatabase();
        ServiceContext onPostgres = setup.with(database).start();
        ServiceContext onH2 = setup.start()) {
      List<ServiceContext> services = List.of(onPostgres, onH2);
      services.forEach(PruningIT::writeAndAge);
      services.forEach(PruningIT::assertPruned);
    }
  }

  private static void writeAndAge(ServiceContext service) {
    JdbcTemplate sql = sql(service);
    service.api().put("42", "10.00").expect(201);
    service.api().adjust("42", "1", "old").expect(200);
    Waits.until(() -> Sql.number(sql, "select count(stamped_at) from change_log") == 2);
    service.api().adjust("42", "1", "young").expect(200);

    sql.update(
        "update change_log set stamped_at = stamped_at - interval '1' hour where version < 3");
    String age =
        "update idempotency_key set created_at = created_at - interval '%d' hour where scoped_key = '42 %s'";
    sql.update(age.formatted(26, "old"));
    sql.update(age.formatted(24, "young"));
  }

  private static void assertPruned(ServiceContext service) {
    JdbcTemplate sql = sql(service);
    Api api = service.api();
    Waits.until(() -> Sql.number(sql, "select count(*) from idempotency_key") == 1);
    Waits.until(() -> Sql.number(sql, "select count(*) from change_log") == 1);

    assertThat(Sql.number(sql, "select version from change_log")).isEqualTo(3);
    assertThat(Sql.number(sql, "select pruned from fleet")).isPositive();
    assertThat(api.adjust("42", "1", "young").header("Idempotent-Replayed")).isEqualTo("true");
    assertThat(api.history("42").json().required("changes")).hasSize(3);
    assertThat(api.get("42").balance()).isEqualTo("12.00");
  }

  private static JdbcTemplate sql(ServiceContext service) {
    return service.bean(Database.class).jdbc(Pool.BULK);
  }
}
