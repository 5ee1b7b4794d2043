package org.balanceservice.ledger.accounts;

import org.balanceservice.testing.Api;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Gives each test class that extends it a new {@link Pair}, and a client for either instance. */
public abstract class OnAPair {
  protected static Pair pair;
  protected static Api a;
  protected static Api b;

  @BeforeAll
  static void startPair() {
    pair = Pair.start();
    a = pair.a().api();
    b = pair.b().api();
  }

  @AfterAll
  static void stopPair() {
    pair.close();
  }
}
