package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.balanceservice.db.Outage;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.junit.jupiter.api.AutoClose;

/**
 * For tests that play one interleaving by hand, in a calm world with one instance. No instance
 * beats until the test says so.
 */
public abstract class Scripted {
  protected static final AccountId ID = new AccountId("42");
  protected static final AccountId OTHER = new AccountId("other");
  protected static final Duration LEASE = Node.Settings.USUAL.lease();
  protected static final Duration RENEWAL = LEASE.dividedBy(4);
  protected static final Duration MOMENT = Duration.ofMillis(1);

  @AutoClose protected final World world = new World();
  protected final Database database = world.database();
  private final List<Node> fleet = new ArrayList<>();
  protected final Node first = join(Node.Settings.USUAL);

  /** An instance that holds a lease, and that knows the others as they know it. */
  protected final Node join(Node.Settings settings) {
    if (!fleet.isEmpty()) {
      // A renewal puts a checkpoint into the row.
      world.advance(RENEWAL);
      settleAll();
    }
    Node node = world.node(settings);
    fleet.add(node);
    node.beat();
    // They meet, find that they hear each other, and read the rows that say so.
    for (int round = 0; round < 3; round++) {
      settleAll();
    }
    return node;
  }

  protected Node second() {
    return join(Node.Settings.USUAL);
  }

  /** Every instance beats, and hears that the others have. */
  protected final void settleAll() {
    fleet.forEach(Node::beat);
    world.advance(MOMENT);
  }

  /** Beats when a renewal is due. */
  protected void renew(Node node) {
    world.advance(RENEWAL);
    node.beat();
  }

  /** Commits more lines than one beat takes. The last is for the given account. */
  protected void flood(AccountId last) {
    database.plainSql(
        IntStream.rangeClosed(0, Node.Settings.USUAL.maxLines())
            .mapToObj(n -> n < Node.Settings.USUAL.maxLines() ? new AccountId("a" + n) : last)
            .toArray(AccountId[]::new));
  }

  protected void assertTakes(Duration time, Node node, CompletableFuture<?> answer) {
    node.keepBeating();
    world.advance(time.minus(MOMENT));
    assertThat(answer).isNotDone();
    world.advance(MOMENT.multipliedBy(2));
    assertThat(answer).isCompleted();
  }

  protected static long versionOn(Node node) {
    return node.read(ID).account().version();
  }

  protected static void assertHasNoLease(Node node) {
    assertThatThrownBy(() -> node.read(ID))
        .extracting(Scripted::problemOf)
        .isEqualTo(Problem.NO_LEASE);
  }

  protected static void assertUnavailable(CompletableFuture<?> answer) {
    assertThatThrownBy(() -> answer.getNow(null))
        .rootCause()
        .extracting(Scripted::problemOf)
        .isEqualTo(Problem.DATABASE_UNAVAILABLE);
  }

  /** What a caller would hear. */
  private static Problem problemOf(Throwable failure) {
    return (failure instanceof Refusal refusal ? refusal : Outage.refusalFor(failure).orElseThrow())
        .problem();
  }
}
