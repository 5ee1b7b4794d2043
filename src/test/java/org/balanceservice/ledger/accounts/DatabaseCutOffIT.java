package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What callers get while the database can't be read, and afterwards. */
class DatabaseCutOffIT {
  private static TestDatabase database;
  private static TcpProxy proxy;
  private static ServiceContext service;
  private static Api api;

  @BeforeAll
  static void start() {
    database = PostgresServer.shared().newDatabase();
    proxy = TcpProxy.to(database.server().port());
    service = Setup.of(database.through(proxy)).set("balance.lease", Pair.LEASE).start();
    service.awaitHealthy();
    api = service.api();
  }

  @AfterAll
  static void stop() {
    service.close();
    proxy.close();
    database.close();
  }

  @Test
  void onlyMaxStaleGetsACachedValueOnceTheLeaseHasRunOut() {
    api.put("cached", "1.00").expect(201);
    api.put("cold", "2.00").expect(201);
    assertThat(maxStale(600).get("cached").expect(200).header("Age")).isNull();

    proxy.refuse();
    Waits.until(() -> api.get("cached").status() == 503);

    Answer stale = maxStale(600).get("cached").expect(200);
    assertThat(stale.balance()).isEqualTo("1.00");
    assertThat(Long.parseLong(stale.header("Age"))).isBetween(Pair.LEASE.toSeconds(), 600L);
    maxStale(1).get("cached").expect(503);
    maxStale(600).get("cold").expect(503);
    maxStale(600).batch("cached", "cold").expect(503);
    api.get("unknown").expect(503);

    proxy.restore();
    assertThat(firstAnswerFor("cold").expect(200).balance()).isEqualTo("2.00");
    Waits.until(() -> api.put("cached", "1.00").status() == 200);
  }

  @Test
  void failedLoadIsNotCachedAsAbsence() throws SQLException {
    api.put("unreadable", "3.00").expect(201);
    try (Connection operator = database.connect()) {
      operator.setAutoCommit(false);
      operator.createStatement().execute("lock table account");

      assertThat(api.get("unreadable").expect(503).code()).isEqualTo("database_unavailable");
    }

    assertThat(firstAnswerFor("unreadable").expect(200).balance()).isEqualTo("3.00");
  }

  private static Answer firstAnswerFor(String id) {
    return Waits.patiently().until(() -> api.get(id), answer -> answer.status() != 503);
  }

  private static Api maxStale(int seconds) {
    return api.with("Cache-Control", "max-stale=" + seconds);
  }
}
