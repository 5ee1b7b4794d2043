package org.balanceservice.testing;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.common.collect.ObjectArrays;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.File;
import java.io.FileNotFoundException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import redis.embedded.core.ExecutableProvider;

/** One real Redis: {@code redis-server} from PATH, else the one in the embedded-redis jar. */
public final class RedisServer implements Dependency, AutoCloseable {
  static final RedisClient CLIENT = RedisClient.create();

  private static final String REQUIRE_PASSWORD = "requirepass ";
  private static final Supplier<File> EXECUTABLE =
      Suppliers.memoize(() -> Unchecked.get(RedisServer::findExecutable));

  static {
    CLIENT.setOptions(ClientOptions.builder().autoReconnect(false).build());
  }

  private enum Kind {
    PROCESS,
    SENTINEL,
    CONTAINER
  }

  private final int port = Ports.free();
  private final Path directory = Cleanup.temporaryDirectory("redis");
  private final Map<String, String> settings = new HashMap<>(settingsFor(port));
  private final RedisURI uri = RedisURI.create(Ports.HOST, port);
  private final RedisLine own = new RedisLine(uri);
  private final Kind kind;
  private Running running;

  private RedisServer(Kind kind, List<String> config) {
    this.kind = kind;
    var lines = new ArrayList<>(List.of("port " + port, "bind " + Ports.HOST));
    if (kind != Kind.SENTINEL) {
      lines.addAll(List.of("save \"\"", "repl-diskless-sync-delay 0"));
    }
    lines.addAll(config);
    for (String line : config) {
      if (line.startsWith(REQUIRE_PASSWORD)) {
        String password = line.substring(REQUIRE_PASSWORD.length());
        uri.setAuthentication(password);
        settings.put("spring.data.redis.password", password);
      }
    }
    Unchecked.run(() -> Files.write(directory.resolve("redis.conf"), lines));
    restart();
  }

  /** A plain Redis that saves nothing by itself. A container under {@code -Pdocker}. */
  public static RedisServer start() {
    return new RedisServer(Containers.ENABLED ? Kind.CONTAINER : Kind.PROCESS, List.of());
  }

  /**
   * A local process with these lines of redis.conf, such as {@code "maxmemory 2mb"}. The password
   * of a {@code "requirepass secret"} line is used by {@link #commands} and {@link #settings}.
   */
  public static RedisServer startWith(String... config) {
    return new RedisServer(Kind.PROCESS, List.of(config));
  }

  /**
   * As {@link #startWith}, and with a TLS port that {@link #settings} points at, with an SSL bundle
   * named {@code redis} that trusts the certificate. {@link #port} stays plain, for the test's use.
   */
  public static RedisServer startWithTls(Certificate certificate, String... config) {
    return startWithTls(Kind.PROCESS, certificate, config);
  }

  /** A Sentinel, which also speaks TLS to the servers that it watches. */
  public static RedisServer startSentinelWithTls(Certificate certificate, String... config) {
    return startWithTls(
        Kind.SENTINEL, certificate, ObjectArrays.concat(config, "tls-replication yes"));
  }

  private static RedisServer startWithTls(Kind kind, Certificate certificate, String... config) {
    int tlsPort = Ports.free();
    var lines = new ArrayList<>(List.of(config));
    lines.add("tls-port " + tlsPort);
    lines.add("tls-cert-file \"" + certificate.certificate() + "\"");
    lines.add("tls-key-file \"" + certificate.key() + "\"");
    lines.add("tls-ca-cert-file \"" + certificate.certificate() + "\"");
    lines.add("tls-auth-clients no");
    var server = new RedisServer(kind, lines);
    server.settings.putAll(settingsFor(tlsPort));
    server.settings.put("spring.data.redis.ssl.bundle", "redis");
    server.settings.put(
        "spring.ssl.bundle.pem.redis.truststore.certificate", "file:" + certificate.certificate());
    return server;
  }

  static RedisServer startSentinel(List<String> config) {
    return new RedisServer(Kind.SENTINEL, config);
  }

  /** Starts a replica of this server, and waits for its first sync. */
  public RedisServer startReplica(String... config) {
    var lines = new ArrayList<>(List.of(config));
    lines.add("replicaof " + Ports.HOST + " " + port);
    var replica = new RedisServer(Kind.PROCESS, lines);
    await().atMost(Duration.ofMinutes(1)).until(replica::isSyncedReplica);
    return replica;
  }

  public int port() {
    return port;
  }

  /** Host and port, with a colon between. */
  public String address() {
    return Ports.HOST + ":" + port;
  }

  @Override
  public Map<String, String> settings() {
    return Map.copyOf(settings);
  }

  /** This server, as reached through a proxy to its port. */
  public Dependency through(TcpProxy proxy) {
    var proxied = new HashMap<>(settings);
    proxied.putAll(settingsFor(proxy.port()));
    return () -> proxied;
  }

  /** The test's own connection. Each byte of a value is one char. */
  public RedisCommands<String, String> commands() {
    return own.commands();
  }

  /** One figure of {@code INFO}, such as {@code evicted_keys}. */
  public long figure(String name) {
    return commands()
        .info()
        .lines()
        .filter(line -> line.startsWith(name + ":"))
        .mapToLong(line -> Long.parseLong(line.substring(name.length() + 1)))
        .findFirst()
        .orElseThrow();
  }

  public boolean isPrimary() {
    return commands().info("replication").contains("role:master");
  }

  public boolean isSyncedReplica() {
    return commands().info("replication").contains("master_link_status:up");
  }

  /** Ends it with SIGKILL. Does nothing if it is not running. */
  public synchronized void kill() {
    own.disconnect();
    if (running != null) {
      running.kill();
      running = null;
    }
  }

  /**
   * Kills it if it runs, starts it on the same port and waits until it answers. A local process
   * comes back with its last {@code SAVE}, if there was one.
   */
  public synchronized void restart() {
    kill();
    if (kind == Kind.CONTAINER) {
      running = Containers.startRedis(port);
      return;
    }
    var command = new ArrayList<>(List.of(EXECUTABLE.get().getAbsolutePath(), "redis.conf"));
    if (kind == Kind.SENTINEL) {
      command.add("--sentinel");
    }
    var process = ChildProcess.start(directory, command);
    running = process;
    process.awaitReady(
        () -> {
          try (var probe = CLIENT.connect(uri)) {
            return probe.sync().ping().equals("PONG");
          }
        });
  }

  /** Pauses it with SIGSTOP: connections stay open and nothing answers. */
  public synchronized void freeze() {
    running.freeze();
  }

  public synchronized void thaw() {
    running.thaw();
  }

  @Override
  public void close() {
    kill();
  }

  private static Map<String, String> settingsFor(int port) {
    return Map.of(
        "spring.data.redis.host", Ports.HOST, "spring.data.redis.port", String.valueOf(port));
  }

  private static File findExecutable() throws Exception {
    try {
      return ExecutableProvider.newExecutableInPath("redis-server").get();
    } catch (FileNotFoundException notOnPath) {
      File directory = Cleanup.temporaryDirectory("redis-server").toFile();
      return ExecutableProvider.newJarResourceProvider(directory).get();
    }
  }
}
