package org.balanceservice.faults;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ConditionFactory;

/** Bounds that tell "recovers" from "never does", with room for a busy machine. */
final class Patience {
  /** Below the 30 and 60 s that the client libraries wait by default. */
  static final Duration LONGEST_ANSWER = Duration.ofSeconds(25);

  private static final Duration LONGEST_RECOVERY = Duration.ofSeconds(60);

  private Patience() {}

  static ConditionFactory eventually(String what) {
    return await(what)
        .atMost(LONGEST_RECOVERY)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .dontCatchUncaughtExceptions();
  }
}
