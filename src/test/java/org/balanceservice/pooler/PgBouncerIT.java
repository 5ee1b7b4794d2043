package org.balanceservice.pooler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.answered;
import static org.balanceservice.platform.Tour.patiently;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.balanceservice.platform.Tour;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PgBouncer;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.upgrade.Release;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The service behind PgBouncer in transaction mode. */
class PgBouncerIT {
  /** Of the settings left out, each transaction sets one anew, and PgBouncer the rest. */
  private static final String SESSION_STATE =
      """
      select name || '=' || setting from pg_settings
      where source = 'session' and name <> 'transaction_isolation' and name not in
        ('application_name', 'client_encoding', 'DateStyle', 'TimeZone', 'standard_conforming_strings')
      union all select 'own_write' where current_setting('balance.own_write', true) <> ''
      union all select 'role' where current_setting('role') <> 'none'
      union all select 'table ' || relname from pg_class where relnamespace = pg_my_temp_schema()
      union all select 'lock' from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()
      union all select 'cursor ' || name from pg_cursors where is_holdable
      union all select 'statement ' || statement from pg_prepared_statements
      union all select 'channel ' || pg_listening_channels()
      """;

  private static PostgresServer server;
  private static PgBouncer pooler;

  @BeforeAll
  static void start() {
    server = PostgresServer.start();
    pooler = PgBouncer.before(server);
  }

  @AfterAll
  static void stop() {
    pooler.close();
    server.close();
  }

  @Test
  void anUpgradeAndEveryKindOfWorkLeaveNothingOnASharedConnection() throws SQLException {
    TestDatabase database = Release.FORMAT_1.onPostgres(server);
    Setup setup = Setup.of(pooler.to(database));
    try (ServiceContext a = setup.start();
        ServiceContext b = setup.start()) {
      database.sql().update("update account set balance = 8 where id = 'by-sql'");
      Tour.take(a.api(), b.api());
      assertThat(b.api().get("by-sql").balance()).isEqualTo("8.00");
    }
    assertThat(sessionState(pooler.url(database), PostgresServer.USER)).isEmpty();
  }

  @Test
  void noAcknowledgedWriteIsLostInACrashThoughSessionsDefaultToAsynchronousCommit()
      throws InterruptedException {
    TestDatabase database = server.newDatabase();
    server.sql().execute("alter database " + database.name() + " set synchronous_commit = off");
    server.set("wal_writer_delay", "10s");
    var sent = new AtomicInteger();
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    var stopped = new AtomicBoolean();
    var callers = Executors.newFixedThreadPool(8);
    try (ServiceContext service = Setup.of(pooler.to(database)).start()) {
      Api api = service.api();
      api.put("till", "0").expect(201);
      for (int caller = 0; caller < 8; caller++) {
        callers.execute(
            () -> {
              while (!stopped.get() && sent.get() < 100_000) {
                String key = "k" + sent.incrementAndGet();
                answered(() -> api.adjust("till", "1", key)).expect(200);
                acknowledged.add(key);
              }
            });
      }
      for (Runnable fault : List.<Runnable>of(server::killBackend, PgBouncerIT::crash, () -> {})) {
        int before = acknowledged.size();
        patiently().until(() -> acknowledged.size() > before + 200);
        fault.run();
      }
      stopped.set(true);
      callers.shutdown();
      assertThat(callers.awaitTermination(2, TimeUnit.MINUTES)).isTrue();

      assertThat(acknowledged).hasSize(sent.get());
      assertThat(answered(() -> api.get("till")).balance()).isEqualTo(sent + ".00");
      assertThat(database.number("select balance from account")).isEqualTo(sent.get());
      Tour.assertAuditIsClean(api);
    } finally {
      stopped.set(true);
      callers.shutdown();
    }
  }

  @Test
  void theLogNamesTheCureForAPoolerThatLosesPreparedStatements() {
    TestDatabase database = server.newDatabase();
    String insisting = pooler.url(database) + "?prepareThreshold=1";
    try (ServiceProcess service =
        Setup.of(database).set("spring.datasource.url", insisting).launchProcess()) {
      patiently()
          .untilAsserted(
              () -> assertThat(service.process().output()).contains("Put prepareThreshold=0 in"));
    }
  }

  private static void crash() {
    server.crash();
    server.restart();
  }

  /** Holds a transaction on each of the pooler's connections at once, and so sees them all. */
  static List<String> sessionState(String url, String role) throws SQLException {
    List<Connection> held = new ArrayList<>();
    List<String> state = new ArrayList<>();
    try {
      while (held.size() < PgBouncer.SERVER_CONNECTIONS) {
        Connection connection =
            DriverManager.getConnection(url + "?prepareThreshold=0", role, PostgresServer.PASSWORD);
        held.add(connection);
        connection.setAutoCommit(false);
        var session = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
        state.addAll(session.queryForList(SESSION_STATE, String.class));
      }
    } finally {
      for (Connection connection : held) {
        connection.close();
      }
    }
    return state;
  }
}
