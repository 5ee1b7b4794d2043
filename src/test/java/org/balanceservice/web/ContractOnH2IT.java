package org.balanceservice.web;

import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AutoClose;

class ContractOnH2IT implements AccountContract, AdjustmentContract, HistoryContract {
  @AutoClose private static final Instance service = Setup.of().start();

  @Override
  public Api api() {
    return service.api();
  }
}
