package org.balanceservice.web;

import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AutoClose;

class ContractOnPostgresIT implements AccountContract, AdjustmentContract, HistoryContract {
  @AutoClose
  private static final Instance service = Setup.of(PostgresServer.shared().newDatabase()).start();

  @Override
  public Api api() {
    return service.api();
  }
}
