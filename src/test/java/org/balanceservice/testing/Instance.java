package org.balanceservice.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** A running instance of the service. */
public interface Instance extends AutoCloseable {
  int port();

  /** A client that sends no key. */
  default Api api() {
    return Api.at(port());
  }

  /** Waits until the gate is built and each configured part is up. Needs the keys to be off. */
  default void awaitHealthy() {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollDelay(Duration.ZERO)
        .dontCatchUncaughtExceptions()
        .ignoreExceptions()
        .until(() -> api().status(), Instance::isHealthy);
  }

  private static boolean isHealthy(JsonNode status) {
    String redis = status.at("/redis/state").asString();
    return status.at("/lease/held").asBoolean()
        && !status.at("/gate/state").asString().equals("open")
        && !status.at("/retry/kafka").asString().equals("down")
        && (redis.equals("off")
            || (redis.equals("up")
                && status.at("/redis/subscribed").asBoolean()
                && status.at("/redis/breaker").asString().equals("closed")));
  }

  @Override
  void close();
}
