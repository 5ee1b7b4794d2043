package org.balanceservice.faults;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.balanceservice.checker.Workload;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.TestDatabase;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Instances with default settings and the feed, and servers of their own that a test may harm. */
public final class Testbed implements AutoCloseable {
  /** An instance, with the proxies through which it reaches Redis and the database. */
  record Node(ServiceProcess service, TcpProxy redisLink, TcpProxy databaseLink) {}

  private static Testbed shared;

  final RedisServer redis = RedisServer.startWith();
  final KafkaBroker kafka = KafkaBroker.start();
  final Fleet fleet = new Fleet(PostgresServer.start().newDatabase(), List.of());
  final List<Node> nodes = new CopyOnWriteArrayList<>();

  /** The load's plain SQL goes through it, so that a replaced server can be fenced off. */
  private final TcpProxy operatorLink = TcpProxy.to(postgres().port());

  private final String[] jvmOptions;
  private Optional<Load> load = Optional.empty();
  private volatile CompletableFuture<?> booted = CompletableFuture.completedFuture(null);

  Testbed(int instances, String... jvmOptions) {
    this.jvmOptions = jvmOptions;
    resize(instances);
  }

  /**
   * The JVM's one testbed, with two healthy instances. A test heals what it broke, also when it
   * fails.
   */
  static Testbed shared() {
    return shared(2);
  }

  static synchronized Testbed shared(int instances) {
    if (shared == null) {
      shared = new Testbed(instances);
    }
    shared.load = Optional.empty();
    shared.resize(instances);
    return shared;
  }

  public static synchronized void closeShared() {
    if (shared != null) {
      shared.close();
      shared = null;
    }
  }

  private void resize(int instances) {
    while (nodes.size() < instances) {
      addNode();
    }
    while (nodes.size() > instances) {
      removeLastNode();
    }
    nodes.forEach(node -> node.service.awaitReady());
    fleet.awaitHealthy();
  }

  private void addNode() {
    var redisLink = TcpProxy.to(redis.port());
    var databaseLink = TcpProxy.to(postgres().port());
    ServiceProcess service =
        Setup.of(fleet.database().through(databaseLink), redis.through(redisLink), kafka)
            .set("balance.feed.enabled", true)
            .launchProcess(jvmOptions);
    nodes.add(new Node(service, redisLink, databaseLink));
    fleet.instances().add(service);
  }

  private void removeLastNode() {
    Node node = nodes.remove(nodes.size() - 1);
    fleet.instances().remove(node.service);
    node.service.close();
    node.redisLink.close();
    node.databaseLink.close();
  }

  Node a() {
    return nodes.get(0);
  }

  Node b() {
    return nodes.get(1);
  }

  /**
   * Kills the instance if it runs, and starts it again. A JVM that boots beside a load gets next to
   * no CPU, so the load rests until it first reaches the database. It joins under the full load.
   */
  void restart(Node node) {
    node.service.process().kill();
    booted = node.databaseLink.nextConnection();
    try {
      node.service.restart();
    } finally {
      booted.complete(null);
    }
  }

  /** See {@link #restart}. */
  void awaitBoot() {
    booted.join();
  }

  /** The primary. */
  PostgresServer postgres() {
    return fleet.database().server();
  }

  /** The database for plain SQL, on whichever server is the primary. */
  DataSource operatorsDatabase() {
    String url = fleet.database().through(operatorLink).settings().get("spring.datasource.url");
    return new DriverManagerDataSource(url, PostgresServer.USER, PostgresServer.PASSWORD);
  }

  /** Starts a load that is told of each change of server. */
  Load start(Workload workload) {
    load =
        Optional.of(
            new Load(
                fleet,
                workload.database(operatorsDatabase(), Fleet.LEASE).beforeEachStep(this::awaitBoot),
                kafka));
    return load.orElseThrow();
  }

  /**
   * Makes a standby that gets nothing from now on, and returns the step that fails over to it. That
   * takes a moment, far less than a lease, so the instances meet the new server with their caches
   * and leases intact.
   */
  Runnable prepareFailover() {
    TestDatabase old = fleet.database();
    PostgresServer standby = old.server().standby();
    standby.holdBack();
    return () -> {
      standby.promote();
      fenceOffTheServer();
      fleet.moveTo(old.on(standby));
      reconnect();
      load.ifPresent(running -> running.keepHistoryOf(old));
      old.server().close();
    };
  }

  /** Takes a backup, and returns the step that restores it while the instances run. */
  Runnable prepareRestore() {
    Path backup = postgres().backUp();
    return () -> {
      fenceOffTheServer();
      try {
        load.ifPresent(running -> running.keepHistoryOf(fleet.database()));
        postgres().restore(backup);
      } finally {
        reconnect();
      }
    };
  }

  private void fenceOffTheServer() {
    databaseLinks().forEach(TcpProxy::refuse);
    load.ifPresent(running -> running.run.history().changeServer(Fleet.LEASE));
  }

  private void reconnect() {
    for (TcpProxy link : databaseLinks()) {
      link.redirect(postgres().port());
      link.restore();
    }
  }

  private List<TcpProxy> databaseLinks() {
    return Stream.concat(nodes.stream().map(Node::databaseLink), Stream.of(operatorLink)).toList();
  }

  @Override
  public void close() {
    while (!nodes.isEmpty()) {
      removeLastNode();
    }
    operatorLink.close();
    kafka.close();
    redis.close();
    postgres().close();
  }
}
