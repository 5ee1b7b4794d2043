package org.balanceservice.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.browser.ConsolePage.eventually;

import java.io.IOException;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TcpProxy;
import org.junit.jupiter.api.Test;

class ConsoleFleetIT {
  @Test
  void addsUpInstancesThatAnswerInTurnWithoutInventingTraffic() throws IOException {
    try (var database = PostgresServer.shared().newDatabase();
        var a = Setup.of(database).start();
        var b = Setup.of(database).start();
        var balancer = new Balancer(a, b);
        var page = new ConsolePage(balancer.port())) {
      a.awaitHealthy();
      b.awaitHealthy();
      page.mentions("#coverage", "from 2 instances");
      for (int i = 0; i < 40; i++) {
        assertThat((i < 33 ? a : b).api().get("made-up").tier()).isEqualTo("bloom");
      }

      page.shows("#stage-bloom .count", "40");
      eventually(
          () -> assertThat(page.texts("#members .pill")).containsExactly("leased", "leased"));
      assertThat(page.texts("#hit-chart .line")).isNotEmpty();
      page.shows("#read-rate", "0");
      // Mixing the two instances' counters would show a burst on every other status.
      Object drawn = page.evaluate("performance.now()");
      eventually(
          () -> {
            if (!page.texts("#read-rate").get(0).equals("0")) {
              throw new IllegalStateException("The console shows reads on an idle fleet");
            }
            assertThat(page.evaluate("performance.now() > 4000 + " + drawn)).isEqualTo(true);
          });
    }
  }

  @Test
  void showsRedisGoingDownAndItsDeletesLandingAfterwards() {
    try (var redis = RedisServer.start();
        var service = Setup.of(redis).start();
        var page = new ConsolePage(service.port())) {
      service.awaitHealthy();
      service.api().put("42", "1").expect(201);
      page.shows("#stage-redis .pill", "up");

      redis.kill();
      service.api().put("42", "2").expect(200);
      page.shows("#stage-redis .pill", "down");
      page.mentions("#notice", "Redis is down");
      page.mentions("#fact-awaiting", "Oldest");
      page.lookUp("42");
      page.shows("#balance", "2.00");

      redis.restart();
      page.shows("#fact-breaker .value", "Closed");
      page.shows("#fact-awaiting .value", "0");
      page.shows("#connection", "Healthy");
    }
  }

  @Test
  void marksItsFiguresOutOfDateWhileTheServiceIsOutOfReach() {
    try (var service = Setup.of().start();
        var proxy = TcpProxy.to(service.port());
        var page = new ConsolePage(proxy.port())) {
      page.shows("#connection", "Healthy");

      proxy.refuse();
      page.mentions("#notice", "did not answer", "out of date");

      proxy.restore();
      page.shows("#connection", "Healthy");
    }
  }
}
