package org.balanceservice.browser;

import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Two instances that all such tests share, and for each test a console behind a round-robin proxy.
 */
abstract class ConsoleFixture {
  static final String ADJUSTMENT = "POST .*/adjustments";
  static final TestDatabase DATABASE = PostgresServer.shared().newDatabase();
  private static final Setup SETUP = Setup.of(DATABASE).set("balance.lease", "3s");
  static final Instance A = SETUP.start();
  static final Instance B = SETUP.start();

  final Api api = A.api();
  Balancer balancer;
  ConsolePage page;

  @BeforeEach
  void openConsole() {
    A.awaitHealthy();
    B.awaitHealthy();
    balancer = new Balancer(A, B);
    page = new ConsolePage(balancer.console());
  }

  @AfterEach
  void closeConsole() {
    try {
      page.close();
    } finally {
      balancer.close();
    }
  }

  /** Creates an account and looks it up. */
  void show(String id, String balance) {
    api.put(id, balance).expect(201);
    page.lookUp(id);
  }

  String balanceOf(String id) {
    return api.get(id).expect(200).balance();
  }
}
