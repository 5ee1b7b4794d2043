package org.balanceservice.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.patiently;

import java.time.Duration;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two instances, each with a network path of its own to the database. */
class ReadinessIT {
  private static final Duration TWO_LEASES = Duration.ofSeconds(2);

  @AutoClose private static final TestDatabase database = PostgresServer.shared().newDatabase();
  @AutoClose private static final RedisServer redis = RedisServer.startWith();
  @AutoClose private static final TcpProxy pathOfA = TcpProxy.to(database.server().port());
  @AutoClose private static final TcpProxy pathOfB = TcpProxy.to(database.server().port());

  @AutoClose
  private static final ServiceContext first = Setup.of(database.through(pathOfA), redis).start();

  @AutoClose
  private static final ServiceContext second = Setup.of(database.through(pathOfB), redis).start();

  private final Api a = first.api();
  private final Api b = second.api();

  @BeforeEach
  @AfterEach
  void heal() {
    pathOfA.restore();
    pathOfB.restore();
    first.awaitHealthy();
    second.awaitHealthy();
    patiently().until(() -> a.isReady() && b.isReady());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInstanceThatAloneIsCutOffIsNotReadyAndStaysAlive(boolean silently) {
    if (silently) {
      pathOfA.hold();
    } else {
      pathOfA.refuse();
    }

    // Also once the other has dropped it from the fleet, and believes itself alone.
    patiently().until(() -> b.status().required("members").size() == 1);
    patiently().during(TWO_LEASES).until(() -> !a.isReady() && b.isReady());
    assertThat(a.status().required("ready").asBoolean()).isFalse();
    a.send("GET", "/actuator/health/liveness").expect(200);
  }

  @Test
  void withAllCutOffAllAreReadyForCallersWhoTakeStaleAnswers() {
    pathOfA.refuse();
    patiently().until(() -> !a.isReady());
    pathOfB.refuse();

    patiently().until(() -> a.batch("1").status() == 503 && b.batch("1").status() == 503);
    patiently().during(TWO_LEASES).until(() -> a.isReady() && b.isReady());
  }
}
