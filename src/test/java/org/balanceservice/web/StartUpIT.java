package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.raw;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ChildProcess;
import org.balanceservice.testing.Cleanup;
import org.balanceservice.testing.Ports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** The packaged jar, started in an empty folder and set up through environment variables. */
class StartUpIT {
  private static final String KEY = Client.newId();

  private final Path folder = Cleanup.temporaryDirectory("start");
  private final int port = Ports.free();
  private final Api api = Api.at(port);

  @Test
  void withNoSettingsItServesFromH2AndSaysWhichPartsAreOn() {
    try (ChildProcess service = start()) {
      service.awaitReady(api::isReady);
      api.put("42", "100").expect(201);
      assertThat(api.get("42").balance()).isEqualTo("100.00");
      assertThat(folder.resolve("data/balance.mv.db")).exists();
      assertThat(service.output().lines())
          .noneMatch(line -> line.contains(" ERROR "))
          .filteredOn(line -> line.contains("Bloom gate"))
          .singleElement()
          .asString()
          .contains("Database H2, near cache on", "gate on, Redis and its lock off, Kafka off");
    }
  }

  @Test
  void itTakesSettingsFromVariablesAmongThoseOfKubernetesAndLogsJsonWithNoKeyInIt() {
    try (ChildProcess service =
        start(
            "BALANCE_API_KEYS_WRITE=" + KEY,
            "BALANCE_CACHE_ON_WRITE=update",
            "BALANCE_DEFAULT_CURRENCY=JPY",
            "LOGGING_STRUCTURED_FORMAT_CONSOLE=logstash",
            "LOGGING_LEVEL_ORG_BALANCESERVICE_WEB=debug",
            "BALANCE_PORT=tcp://127.0.0.1:" + port,
            "BALANCE_SERVICE_HOST=127.0.0.1",
            "KUBERNETES_SERVICE_HOST=127.0.0.1",
            "KUBERNETES_SERVICE_PORT=" + port)) {
      service.awaitReady(api::isReady);
      api.get("42").expect(401);
      assertThat(api.withKey(KEY).put("42", "100").expect(201).balance()).isEqualTo("100");
      assertThat(api.withKey(KEY).get("42").tier()).isEqualTo("near");

      api.withKey(KEY + "x").with("X-Request-Id", "mine-1").get("42").expect(401);
      api.withKey(KEY).with("X-Request-Id", "mine-2").put("42", "200").expect(200);
      api.withKey(KEY).send("GET", "/admin/export").expect(403);
      raw(port, "GET /balance/42", "Authorization : Bearer " + KEY).expect(400);
      raw(port, "GET /balance/42", "Authorization: Bearer " + KEY + "\u0001").expect(400);
      List<String> chunked = List.of("Authorization: Bearer " + KEY, "Transfer-Encoding: chunked");
      raw(port, "PUT /balance/42", chunked, "zz\r\n").expect(400);
      service.terminate();
      service.awaitExit();
      assertThat(service.output()).doesNotContain(KEY, "\tat ");
      assertThat(service.output().lines().filter(line -> line.contains("mine-")))
          .map(line -> JsonMapper.shared().readTree(line))
          .map(line -> line.get("requestId").asString() + " " + line.get("message").asString())
          .containsExactlyInAnyOrder("mine-1 GET /balance/42 401", "mine-2 PUT /balance/42 200");
    }
  }

  /** The test holds the port, so a start that got as far as binding it would fail differently. */
  @ParameterizedTest
  @CsvSource({
    "SERVER_ADDRESS, 0.0.0.0, the service listens on loopback only",
    "SERVER_TOMCAT_THREADS_MAX, 50, server.jetty.threads.max",
    "BALANCE_API_KEYS_READ, short-secret, balance.api-keys.read must be at least 32",
    "BALANCE_API_KEYS_RAED, a-secret-of-at-least-32-characters, BALANCE_API_KEYS_RAED is not a setting"
  })
  void aBadSettingStopsTheStartBeforeAnyPortOrFileIsOpened(
      String name, String value, String message) throws IOException {
    try (var held = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
        ChildProcess service = start("SERVER_PORT=" + held.getLocalPort(), name + "=" + value)) {
      assertThat(service.awaitExit()).isEqualTo(1);
      assertThat(service.output())
          .contains(message)
          .doesNotContain("secret", "Jetty started", "\tat ");
      assertThat(folder.resolve("data")).doesNotExist();
    }
  }

  private ChildProcess start(String... variables) {
    Path jar = Path.of(System.getProperty("service.jar", "target/balance-service.jar"));
    List<String> command = new ArrayList<>(List.of("env", "SERVER_PORT=" + port));
    command.addAll(List.of(variables));
    command.addAll(List.of(ChildProcess.jdkTool("java"), "-XX:TieredStopAtLevel=1", "-Xmx512m"));
    command.addAll(List.of("-Djava.io.tmpdir=" + folder, "-jar", jar.toAbsolutePath().toString()));
    return ChildProcess.start(folder, command);
  }
}
