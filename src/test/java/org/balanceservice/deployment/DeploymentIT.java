package org.balanceservice.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.patiently;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Container;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.balanceservice.platform.Manual;
import org.balanceservice.platform.SecuredPostgres;
import org.balanceservice.platform.Tour;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.ChildProcess;
import org.balanceservice.testing.Image;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Starts the jar as the image would, with the variables, files and probes that the manifests and
 * the compose file give it. Only addresses, the role's name and mount points differ.
 */
class DeploymentIT {
  private static Image image;

  private final int port = Ports.free();
  private final TestDatabase database = SecuredPostgres.newDatabaseWithOwner();
  private final Map<String, String> environment = new HashMap<>();
  @TempDir private Path secrets;
  @TempDir private Path tmp;

  @BeforeAll
  static void buildImage() {
    image = Image.shared();
  }

  @Test
  void asTheManifestsRunIt() throws IOException {
    Container container = Manifests.container();
    for (JsonNode literal : Manifests.kustomization().at("/configMapGenerator/0/literals")) {
      String[] variable = literal.asText().split("=", 2);
      environment.put(variable[0], variable[1]);
    }
    container
        .getEnv()
        .forEach(variable -> environment.put(variable.getName(), variable.getValue()));
    String key = "k".repeat(32);
    Map<String, String> secret =
        Map.of(
            "balance.api-keys.admin",
            key,
            "spring.datasource.password",
            PostgresServer.PASSWORD,
            "db-ca.pem",
            Files.readString(SecuredPostgres.CERTIFICATE.certificate()));
    assertThat(
            Pattern.compile("--from-file=(\\S+)").matcher(Manual.recipe("create secret")).results())
        .extracting(option -> option.group(1))
        .hasSameElementsAs(secret.keySet());
    mountAsKubernetes(secret);
    List<String> probes =
        List.of(
            container.getStartupProbe().getHttpGet().getPath(),
            container.getLivenessProbe().getHttpGet().getPath(),
            container.getReadinessProbe().getHttpGet().getPath());

    try (RedisServer redis = RedisServer.start()) {
      serves(
          Map.of(
              "db.example.com/balance",
              databaseAddress(),
              "redis.example.com",
              Ports.HOST,
              "kafka.example.com:9092",
              KafkaBroker.shared().address(),
              container.getVolumeMounts().get(0).getMountPath(),
              secrets.toString()),
          redis,
          key,
          probes,
          Duration.ofSeconds(Manifests.pod().getTerminationGracePeriodSeconds()));
    }
  }

  @Test
  void asTheComposeFileRunsIt() throws IOException {
    JsonNode instance =
        Manifests.read(Path.of("docker-compose.yml"), JsonNode.class).at("/services/balance-a");
    instance
        .get("environment")
        .forEachEntry((name, value) -> environment.put(name, value.asText()));
    Path service = Files.createDirectory(secrets.resolve("service"));
    Files.createDirectory(secrets.resolve("monitoring"));
    String script = Path.of("src/main/docker/make-secrets.sh").toAbsolutePath().toString();
    assertThat(ChildProcess.start(tmp, List.of("sh", script, secrets.toString())).awaitExit())
        .isZero();
    String password = Files.readString(service.resolve("spring.datasource.password")).strip();
    database.sql().execute("alter role " + database.name() + " password '" + password + "'");
    List<String> healthCheck = Image.command("HEALTHCHECK");

    try (RedisServer redis = RedisServer.start()) {
      String redisPassword = Files.readString(service.resolve("spring.data.redis.password"));
      redis.commands().configSet("requirepass", redisPassword.strip());
      serves(
          Map.of(
              "postgres/balance", databaseAddress(),
              "redis", Ports.HOST,
              "kafka:9092", KafkaBroker.shared().address(),
              "/secrets", service.toString()),
          redis,
          Files.readString(service.resolve("balance.api-keys.admin")).strip(),
          List.of(URI.create(healthCheck.get(healthCheck.size() - 1)).getPath()),
          Duration.parse("PT" + instance.get("stop_grace_period").asText()));
    }
  }

  private void serves(
      Map<String, String> addresses,
      RedisServer redis,
      String key,
      List<String> probes,
      Duration gracePeriod)
      throws IOException {
    Path loaded = tmp.resolve("classes.log");
    assertThat(environment.toString()).contains(addresses.keySet());
    environment.replaceAll((name, value) -> Manual.replace(value, addresses));
    environment.put("SERVER_PORT", String.valueOf(port));
    environment.put("SPRING_DATA_REDIS_PORT", String.valueOf(redis.port()));
    environment.put("SPRING_DATASOURCE_USERNAME", database.name());
    environment.put("BALANCE_NAMESPACE", database.name());
    environment.put(
        "JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + tmp + " -Xlog:class+load:file=" + loaded);
    List<String> files = image.files();
    Api probe = Api.at(port);
    Api api = probe.withKey(key);

    try (ChildProcess process = image.start(environment)) {
      process.awaitReady(() -> probes.stream().allMatch(p -> probe.send("GET", p).status() == 200));
      probe.get("buyer").expect(401);
      var file = BodyPublishers.ofString("accountId,balance\nbuyer,10.00\nshop,0.00\n");
      api.send("POST", "/admin/import", "text/csv", file).expect(200);
      Tour.transfer(api, "order", "buyer", "shop", "4").expect(201);
      assertThat(api.send("GET", "/admin/export").expect(200).body()).contains("shop,4.00");
      patiently().until(() -> api.state("/redis/state").equals("up"));
      patiently().until(() -> api.state("/retry/kafka").equals("up"));

      process.terminate();
      patiently().atMost(gracePeriod).until(() -> !process.isAlive());
      assertThat(database.number("select count(*) from member")).as("it left the fleet").isZero();
    }
    assertThat(image.files()).as("the root may be read-only").hasSameElementsAs(files);
    assertThat(Files.readAllLines(loaded))
        .filteredOn(line -> line.contains(" org.springframework.boot.SpringApplication "))
        .singleElement()
        .asString()
        .contains("shared objects file");
  }

  private String databaseAddress() {
    return database.url().substring("jdbc:postgresql://".length());
  }

  /** The kubelet links each key through {@code ..data} to a hidden folder. */
  private void mountAsKubernetes(Map<String, String> secret) throws IOException {
    Path version = Files.createDirectory(secrets.resolve("..2027_01_01"));
    Files.createSymbolicLink(secrets.resolve("..data"), version.getFileName());
    for (Map.Entry<String, String> entry : secret.entrySet()) {
      Files.writeString(version.resolve(entry.getKey()), entry.getValue());
      Files.createSymbolicLink(secrets.resolve(entry.getKey()), Path.of("..data", entry.getKey()));
    }
  }
}
