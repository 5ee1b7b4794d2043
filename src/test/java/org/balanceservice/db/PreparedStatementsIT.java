package org.balanceservice.db;

import static org.assertj.core.api.Assertions.assertThat;

import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parsing and planning a write would cost PostgreSQL as much as running it. */
class PreparedStatementsIT {
  private static final String USES =
      "select coalesce(max(generic_plans), 0) from pg_prepared_statements"
          + " where statement like '%insert into account_history%'";

  @ParameterizedTest
  @ValueSource(strings = {"public", "Odd name"})
  void oneStatementServesWriteAfterWrite(String schema) {
    try (TestDatabase database = PostgresServer.shared().newDatabase();
        ServiceContext service =
            Setup.of(database).set("spring.flyway.default-schema", schema).start()) {
      service.api().put("a", "0").expect(201);
      for (int balance = 1; balance <= 20; balance++) {
        service.api().put("a", String.valueOf(balance)).expect(200);
      }

      RoundTrip writersSession = service.bean(Database.class).trip(Pool.WRITES);
      assertThat(writersSession.list(USES, (row, n) -> row.getLong(1)).get(0)).isGreaterThan(10);
    }
  }
}
