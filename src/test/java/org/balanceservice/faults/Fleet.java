package org.balanceservice.faults;

import static org.balanceservice.faults.Patience.eventually;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;

/** Instances on one database. Closing it ends them and drops the database. */
public final class Fleet implements AutoCloseable {
  /** The service's default. */
  static final Duration LEASE = Duration.ofSeconds(1);

  /** The JVM option that undoes the quick start of test processes, for runs that want speed. */
  static final String FULL_COMPILER = "-XX:TieredStopAtLevel=4";

  private final List<Instance> instances;
  private volatile TestDatabase database;

  public Fleet(TestDatabase database, List<? extends Instance> instances) {
    this.database = database;
    this.instances = new CopyOnWriteArrayList<>(instances);
  }

  /** Starts an instance in this JVM for each set-up, and waits until they are healthy. */
  static Fleet start(TestDatabase database, List<Setup> setups) {
    var fleet = new Fleet(database, setups.stream().<Instance>map(Setup::start).toList());
    fleet.awaitHealthy();
    return fleet;
  }

  static String newId() {
    return UUID.randomUUID().toString();
  }

  TestDatabase database() {
    return database;
  }

  /** After a failover, the database is on another server. */
  void moveTo(TestDatabase successor) {
    database = successor;
  }

  /** A test that adds an instance to this list also removes it. */
  List<Instance> instances() {
    return instances;
  }

  Instance a() {
    return instances.get(0);
  }

  Instance b() {
    return instances.get(1);
  }

  /** Waits until each instance has all its parts, and sees the others and no dead member. */
  public void awaitHealthy() {
    for (Instance instance : instances) {
      instance.awaitHealthy();
      eventually("the members are the running instances")
          .until(() -> instance.api().status().get("members").size() == instances.size());
    }
  }

  /** Waits, under load, until each instance's writes are confirmed and don't wait out a lease. */
  void awaitQuickWrites() {
    for (Instance instance : instances) {
      long before = instance.api().count("/writes/confirmed");
      eventually("writes are confirmed by the other members")
          .until(() -> instance.api().count("/writes/confirmed") > before + 10);
    }
  }

  /** Waits until an account that is read on each instance turns up in this Redis server. */
  void awaitCachingIn(RedisServer server) {
    for (Instance instance : instances) {
      eventually("an instance caches in Redis on port " + server.port())
          .until(
              () -> {
                String prefix =
                    "probe-" + instance.port() + "-" + server.figure("process_id") + "-";
                String id = prefix + newId();
                instance.api().put(id, "1.00");
                instance.api().get(id);
                return !server.commands().keys(database.redisKey(prefix + "*")).isEmpty();
              });
    }
  }

  /** Creates an account with 100.00, and reads it until this Redis server holds it. */
  String newAccountCachedIn(RedisServer server) {
    // Once in the near cache an account is not stored again, so each try uses a new one.
    return eventually("an account is cached in Redis")
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> {
              String id = newId();
              a().api().put(id, "100.00").expect(201);
              eventually("its change is delivered").until(() -> undelivered(id) == 0);
              instances.forEach(instance -> instance.api().get(id).expect(200));
              return id;
            },
            id -> server.commands().exists(database.redisKey(id)) == 1);
  }

  /** Prints the end of each process's log, which is otherwise deleted unseen. */
  void printLogs() {
    for (ServiceProcess instance : Iterables.filter(instances, ServiceProcess.class)) {
      List<String> lines = instance.process().output().lines().toList();
      System.out.println("--- the instance on port " + instance.port());
      lines.stream().skip(Math.max(0, lines.size() - 100)).forEach(System.out::println);
    }
  }

  long undelivered(String id) {
    return database.unswept(id);
  }

  @Override
  public void close() {
    instances.forEach(Instance::close);
    database.close();
  }
}
