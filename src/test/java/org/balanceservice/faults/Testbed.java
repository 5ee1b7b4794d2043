package org.balanceservice.faults;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.TestDatabase;

/** Two instances with default settings, and servers of their own that a test may harm. */
final class Testbed implements AutoCloseable {
  /** An instance, with the proxies through which it reaches Redis and the database. */
  record Node(ServiceProcess service, TcpProxy redisLink, TcpProxy databaseLink) {}

  private static Testbed shared;

  final PostgresServer postgres = PostgresServer.start();
  final RedisServer redis = RedisServer.startWith();
  final KafkaBroker kafka = KafkaBroker.start();
  final Fleet fleet;
  final List<Node> nodes;

  Testbed(String... jvmOptions) {
    TestDatabase database = postgres.newDatabase();
    var redisLinks = twoLinksTo(redis.port());
    var databaseLinks = twoLinksTo(postgres.port());
    List<Setup> setups =
        IntStream.range(0, 2)
            .mapToObj(
                i ->
                    Setup.of(
                        database.through(databaseLinks.get(i)),
                        redis.through(redisLinks.get(i)),
                        kafka))
            .toList();
    fleet = Fleet.start(database, setups, jvmOptions);
    nodes =
        IntStream.range(0, 2)
            .mapToObj(
                i -> new Node(fleet.instances().get(i), redisLinks.get(i), databaseLinks.get(i)))
            .toList();
  }

  /** The JVM's one testbed, once it is healthy. A test heals what it broke, also when it fails. */
  static synchronized Testbed shared() {
    if (shared == null) {
      shared = new Testbed();
    }
    shared.fleet.awaitHealthy();
    return shared;
  }

  private static List<TcpProxy> twoLinksTo(int port) {
    return Stream.generate(() -> TcpProxy.to(port)).limit(2).toList();
  }

  Node a() {
    return nodes.get(0);
  }

  Node b() {
    return nodes.get(1);
  }

  @Override
  public void close() {
    fleet.close();
    for (Node node : nodes) {
      node.redisLink().close();
      node.databaseLink().close();
    }
    kafka.close();
    redis.close();
    postgres.close();
  }
}
