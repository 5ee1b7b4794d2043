package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.junit.jupiter.api.AutoClose;

/** For tests that play one interleaving by hand, in a calm world with one running instance. */
public abstract class Scripted {
  protected static final AccountId ID = new AccountId("42");
  protected static final Duration LEASE = Node.Settings.USUAL.lease();
  protected static final Duration MOMENT = Duration.ofMillis(1);

  @AutoClose protected final World world = new World();
  protected final Database database = world.database();
  protected final Node first = world.join(Node.Settings.USUAL);

  protected Node second() {
    return world.join(Node.Settings.USUAL, first);
  }

  protected static long versionOn(Node node) {
    return node.read(ID).balance().version();
  }

  protected static void assertHasNoLease(Node node) {
    assertThatThrownBy(() -> node.read(ID))
        .isInstanceOf(Refusal.class)
        .extracting("problem")
        .isEqualTo(Problem.NO_LEASE);
  }
}
