package org.balanceservice.browser;

import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** An instance with default settings for each test class, and its console for each test. */
abstract class ConsoleFixture {
  static Instance service;
  static Api api;
  ConsolePage page;

  @BeforeAll
  static void startService() {
    service = Setup.of().start();
    service.awaitHealthy();
    api = service.api();
  }

  @AfterAll
  static void stopService() {
    service.close();
  }

  @BeforeEach
  void openConsole() {
    page = new ConsolePage(service.port());
  }

  @AfterEach
  void closeConsole() {
    page.close();
  }
}
