package org.balanceservice.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.http.HttpRequest.BodyPublishers;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** Boot's settings that the service honours, and the limits of a server that it shares. */
class DatabaseSettingsIT {
  @Test
  void hikarisOwnNamesForTheUrlTheRoleAndTheSchemaAreUsed() {
    TestDatabase database = SecuredPostgres.newDatabaseWithOwner();
    String role = database.name();
    database
        .sql()
        .execute("alter role " + role + " set default_transaction_isolation = serializable");
    try (ServiceContext service =
        Setup.of()
            .set("spring.datasource.url", "")
            .set("spring.datasource.hikari.jdbc-url", database.url())
            .set("spring.datasource.hikari.username", role)
            .set("spring.datasource.hikari.password", PostgresServer.PASSWORD)
            .set("spring.datasource.hikari.schema", "Odd name")
            .set("spring.datasource.hikari.data-source-properties.ApplicationName", "wallet")
            .set("spring.flyway.table", "steps")
            .start()) {
      service.api().put("here", "5").expect(201);
      assertThat(database.number("select balance from \"Odd name\".account")).isEqualTo(5);
      assertThat(database.number("select count(*) from \"Odd name\".steps")).isPositive();
      String names = "select distinct application_name from pg_stat_activity where usename = ?";
      assertThat(database.sql().queryForList(names, String.class, role)).containsExactly("wallet");
    }
  }

  @Test
  void anImportNeedsNoRightToMakeTemporaryTables() {
    TestDatabase database = SecuredPostgres.newDatabaseWithOwner();
    String role = database.name();
    database.sql().execute("revoke temporary on database " + role + " from public, " + role);

    try (ServiceContext service =
        Setup.of(database).set("spring.datasource.username", role).start()) {
      var file = BodyPublishers.ofString("accountId,balance\nimported,7.00\n");
      service.api().send("POST", "/admin/import", "text/csv", file).expect(200);

      assertThat(service.api().get("imported").balance()).isEqualTo("7.00");
    }
  }

  @Test
  void h2TakesASchemaToo() {
    try (ServiceContext service = Setup.of().set("spring.flyway.default-schema", "money").start()) {
      service.api().put("here", "5").expect(201);
      var sql = service.bean(JdbcTemplate.class);
      assertThat(sql.queryForObject("select balance from \"money\".account", Long.class))
          .isEqualTo(5);
    }
  }

  @Test
  void tooFewConnectionsStopTheStartAndJustEnoughCarryEverything() {
    TestDatabase database = SecuredPostgres.newDatabaseWithOwner();
    String role = database.name();
    database.sql().execute("alter role " + role + " connection limit 13");
    Setup setup = Setup.of(database).set("spring.datasource.username", role);

    assertThatThrownBy(() -> setup.start().close())
        .hasStackTraceContaining("needs 14 database connections")
        .hasStackTraceContaining("the connection limit of role " + role + " leaves 13");

    try (ServiceContext service = setup.set("balance.database.max-loads", 7).start()) {
      Tour.take(service.api(), service.api());
      assertThat(service.api().send("GET", "/actuator/prometheus").body())
          .contains("hikaricp_connections_max{pool=\"balance-loads\"} 7.0")
          .contains("hikaricp_connections_max{pool=\"balance-writes\"} 1.0");
    }
  }
}
