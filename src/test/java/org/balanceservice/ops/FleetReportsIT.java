package org.balanceservice.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.ledger.accounts.OnAPair;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;

class FleetReportsIT extends OnAPair {
  private static List<String> fleet(Api api, String pointer) {
    return api.send("GET", "/admin/fleet")
        .expect(200)
        .json()
        .required("instances")
        .valueStream()
        .map(instance -> instance.requiredAt(pointer).asString())
        .toList();
  }

  @Test
  void eitherInstanceReportsTheCountsOfBoth() {
    for (int i = 0; i < 40; i++) {
      (i < 33 ? a : b).get("made-up").expect(404);
    }

    for (Api api : pair.apis()) {
      Waits.until(() -> fleet(api, "/status/reads/bloom").containsAll(List.of("33", "7")));
    }
  }

  @Test
  void idleInstancesSeldomStoreTheirStatusAndStillCountAsServing() {
    String youngest =
        "select extract(epoch from now() - max(reported_at))::int from instance_report";

    Waits.until(() -> pair.database().number(youngest) >= 4);

    assertThat(fleet(a, "/state")).filteredOn("serving"::equals).hasSize(2);
  }

  @Test
  void reportsComeBackAfterACrashHasEmptiedTheirTable() {
    pair.database().sql().execute("truncate instance_report");
    assertThat(fleet(a, "/state")).contains("serving");

    b.put("stirred", "1").expect(201);

    Waits.until(() -> fleet(a, "/status/writes/committed").contains("1"));
  }

  @Test
  void anInstanceThatLosesTheDatabaseIsLostUntilItReturnsAndOneThatShutsDownIsStopped() {
    try (var proxy = TcpProxy.to(pair.database().server().port());
        var third = Setup.of(pair.database().through(proxy), pair.redis()).start()) {
      List<String> allServing = List.of("serving", "serving", "serving");
      Waits.until(() -> fleet(a, "/state").equals(allServing));

      proxy.refuse();
      Waits.until(() -> fleet(a, "/state").contains("lost"));
      third.api().send("GET", "/admin/fleet").expect(503);
      assertThat(third.api().status().at("/lease/held").asBoolean()).isFalse();

      proxy.restore();
      Waits.until(() -> third.api().status().at("/lease/held").asBoolean());
      Waits.until(() -> fleet(a, "/state").equals(allServing));
    }

    Waits.until(() -> fleet(a, "/state").contains("stopped"));
  }

  /**
   * Other traffic keeps the port open for ten seconds. On a database of its own, to leave no row.
   */
  @Test
  void theConsolesPollsDoNotProlongADrain() {
    ServiceContext leaver = Setup.of().start();
    Api api = leaver.api();
    api.get("traffic").expect(404);
    long began = System.nanoTime();

    var closed = CompletableFuture.runAsync(leaver::close);
    Set<String> states = new HashSet<>();
    assertThatIllegalStateException()
        .isThrownBy(
            () -> {
              while (true) {
                Answer poll = api.send("GET", "/admin/fleet");
                states.add(poll.json().at("/instances/0/state").asString(""));
                Unchecked.sleep(Duration.ofMillis(50));
              }
            });

    assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofSeconds(10));
    assertThat(states).contains("draining");
    closed.join();
  }
}
