package org.balanceservice.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.bench.peer.PeerApplication;
import org.balanceservice.testing.ChildProcess;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** The servers that all targets share, and the way to deploy a target on them. */
final class Lab implements AutoCloseable {
  static final String HEAP = "2g";

  private static final String TOMCAT =
      "org.springframework.boot.tomcat.autoconfigure.servlet.TomcatServletWebServerAutoConfiguration";
  private static final String JETTY =
      "org.springframework.boot.jetty.autoconfigure.servlet.JettyServletWebServerAutoConfiguration";

  final Jdk jdk;
  final Wrk wrk;
  final PostgresServer postgres;
  final RedisServer redis = RedisServer.start();
  private final Options options;
  private final Path logs;
  private final Map<Target, Deployment> standing = new EnumMap<>(Target.class);
  private @Nullable TestDatabase ourDatabase;
  private int launches;

  Lab(Options options) {
    this.options = options;
    postgres = PostgresServer.start(options.postgresSettings);
    jdk = Jdk.at(options.javaHome);
    wrk = new Wrk(options.accounts);
    logs = options.out.resolve("servers").toAbsolutePath();
    Unchecked.run(() -> FileSystemUtils.deleteRecursively(logs));
  }

  /** The deployment that stays up for the whole run, now with this many instances. */
  Deployment standing(Target target, int instances) {
    return standing
        .computeIfAbsent(
            target, t -> t == Target.OURS ? ours(jdk, ourDatabase(), Map.of()) : another(t, jdk))
        .scaleTo(instances);
  }

  /** The database of the standing deployment of ours. */
  TestDatabase ourDatabase() {
    if (ourDatabase == null) {
      ourDatabase = Tables.forOurs(postgres, options.accounts);
    }
    return ourDatabase;
  }

  /** A deployment on a new table, with no instance yet, for the caller to close. */
  Deployment another(Target target, Jdk on) {
    return target == Target.OURS
        ? ours(on, Tables.forOurs(postgres, options.accounts), Map.of())
        : peer(target, on, false);
  }

  /** On Tomcat, which runs Spring MVC faster, or on Jetty behind a fast path like ours. */
  Deployment peer(Target target, Jdk on, boolean fastPath) {
    return peer(target, on, fastPath, Tables.forPeer(postgres, options.accounts), List.of());
  }

  /** With a heap of this size, and room in it for this many entries. None expires during a run. */
  Deployment confined(Target target, TestDatabase database, String heap, int nearEntries) {
    var flags = new ArrayList<>(List.of("-Xms" + heap, "-Xmx" + heap));
    if (target.isPeer()) {
      flags.add("-Dpeer.local-limit=" + nearEntries);
      return peer(target, jdk, false, database, flags);
    }
    flags.addAll(List.of("-Dbalance.cache.near-size=" + nearEntries, "-Dbalance.cache.ttl=2h"));
    flags.addAll(service());
    return ours(flags, database);
  }

  private Deployment peer(
      Target target, Jdk on, boolean fastPath, TestDatabase database, List<String> flags) {
    var settings = new HashMap<>(database.settings());
    settings.put("peer.cache", target.toString());
    settings.put("peer.redis", "redis://" + redis.address());
    settings.put("peer.namespace", "peer_" + database.name());
    settings.put("server.jetty.threads.selectors", "" + Runtime.getRuntime().availableProcessors());
    settings.put("peer.fast-path", String.valueOf(fastPath));
    settings.put("spring.autoconfigure.exclude", fastPath ? TOMCAT : JETTY);
    var program = new ArrayList<>(flags);
    program.addAll(
        List.of("-cp", System.getProperty("peer.classpath"), PeerApplication.class.getName()));
    return deploy(target, on, program, settings, Server.KEY);
  }

  /** A build of the service that this command starts, with nothing but its connections. */
  Deployment ours(List<String> program, TestDatabase database) {
    var settings = new HashMap<>(database.settings());
    settings.putAll(redis.settings());
    settings.put("balance.api-keys.admin", Server.KEY);
    return deploy(Target.OURS, jdk, program, settings, Server.KEY);
  }

  /** Ours on a new table, called with a JWT. */
  Deployment oursWithTokens() {
    Tokens tokens = Tokens.create();
    var settings = new HashMap<>(tokens.settings());
    settings.putAll(Tables.forOurs(postgres, options.accounts).settings());
    settings.putAll(redis.settings());
    return deploy(Target.OURS, jdk, service(), settings, tokens.token());
  }

  Deployment ours(Jdk on, TestDatabase database, Map<String, String> variation) {
    var settings = new HashMap<>(variation);
    settings.putAll(database.settings());
    settings.putAll(redis.settings());
    if (options.kafka) {
      settings.putAll(KafkaBroker.shared().settings());
    }
    return ours(on, settings);
  }

  /** With no settings but a key, this is the embedded default. */
  Deployment ours(Jdk on, Map<String, String> connections) {
    var settings = new HashMap<>(connections);
    settings.put("balance.api-keys.admin", Server.KEY);
    settings.putAll(options.settings);
    return deploy(Target.OURS, on, service(), settings, Server.KEY);
  }

  private List<String> service() {
    var program = new ArrayList<>(options.jvmFlags);
    program.addAll(List.of("-jar", System.getProperty("service.jar")));
    return program;
  }

  private Deployment deploy(
      Target target,
      Jdk on,
      List<String> program,
      Map<String, String> settings,
      String credential) {
    return new Deployment(
        target,
        own -> {
          var all = new HashMap<>(settings);
          all.putAll(own);
          return launch(target, on, program, all, credential);
        },
        wrk,
        redis);
  }

  private Server launch(
      Target target,
      Jdk on,
      List<String> program,
      Map<String, String> settings,
      String credential) {
    int port = Ports.free();
    Path directory = logs.resolve(++launches + "-" + target);
    Unchecked.run(() -> Files.createDirectories(directory));
    var command = new ArrayList<>(List.of(on.tool("java"), "-Xms" + HEAP, "-Xmx" + HEAP));
    command.add("-Djava.io.tmpdir=" + directory);
    command.add("-Dserver.address=" + Ports.HOST);
    command.add("-Dserver.port=" + port);
    settings.forEach((name, value) -> command.add("-D" + name + "=" + value));
    command.addAll(program);
    var process = ChildProcess.start(directory, command);
    Progress.say(
        "%s starts: pid %d, port %d, log in %s", target.title, process.pid(), port, directory);
    return new Server(target, port, process, credential);
  }

  @Override
  public void close() {
    standing.values().forEach(Deployment::close);
  }
}
