package org.balanceservice.simulation;

import org.balanceservice.cache.freshness.FleetLog;
import org.balanceservice.db.PostgresLogs;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class PostgresFleetLogIT extends FleetLogContract {
  private static final TestDatabase database = PostgresServer.shared().newDatabase();
  private static final ServiceContext service = Setup.of(database).start();

  @AfterAll
  static void stop() {
    service.close();
    database.close();
  }

  /** One of its own, so that the instance's beats don't change what it has read ahead. */
  @Override
  FleetLog log() {
    return PostgresLogs.another(service.bean(org.balanceservice.db.Database.class));
  }

  @Override
  Runnable beginCreating(String... ids) {
    var connection = new SingleConnectionDataSource(database.connect(), true);
    JdbcTemplate sql = new JdbcTemplate(connection);
    sql.execute("begin");
    sql.update(
        "insert into account (id, balance, currency) select unnest(?), 1, 'CNY'", (Object) ids);
    return () -> {
      sql.execute("commit");
      connection.destroy();
    };
  }
}
