package org.balanceservice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.faults.Patience.eventually;

import io.lettuce.core.RedisCommandExecutionException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.balanceservice.faults.Testbed.Node;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceProcess;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.Unchecked;

/** Something that can go wrong with a testbed, or with one victim among its instances. */
enum Fault {
  REDIS_KILLED(Part.REDIS, Serving.ALL),
  REDIS_FROZEN(Part.REDIS, Serving.ALL),
  REDIS_RESTARTED_FROM_AN_OLD_SNAPSHOT(Part.REDIS, Serving.ALL),
  REDIS_FULL_AND_REFUSING(Part.REDIS, Serving.ALL),
  REDIS_FULL_AND_EVICTING(Part.REDIS, Serving.ALL),
  REDIS_SLOW_FOR_ONE_INSTANCE(Part.REDIS, Serving.ALL),
  INSTANCE_CUT_OFF_FROM_REDIS(Part.REDIS, Serving.ALL),
  REDIS_CONNECTIONS_RESET(Part.REDIS, Serving.ALL),
  REDIS_CONNECTIONS_SILENT_FOR_GOOD(Part.REDIS, Serving.ALL),
  KAFKA_STOPPED(Part.KAFKA, Serving.ALL),
  INSTANCE_CUT_OFF_FROM_THE_DATABASE(Part.DATABASE, Serving.OTHERS),
  DATABASE_CONNECTIONS_SILENT_FOR_GOOD(Part.DATABASE, Serving.OTHERS),
  DATABASE_STALLED(Part.DATABASE, Serving.NONE),
  DATABASE_RESTARTED(Part.DATABASE, Serving.NONE),
  DATABASE_BACKEND_KILLED(Part.DATABASE, Serving.NONE),
  DATABASE_CRASHED(Part.DATABASE, Serving.NONE),
  LAGGING_STANDBY_PROMOTED(Part.DATABASE, Serving.NONE),
  BACKUP_RESTORED(Part.DATABASE, Serving.NONE),
  INSTANCE_KILLED(Part.INSTANCE, Serving.OTHERS),
  INSTANCE_FROZEN(Part.INSTANCE, Serving.OTHERS),
  CPU_SATURATED(Part.MACHINE, Serving.NONE);

  /** What a fault harms. Faults of different parts can be in effect together. */
  enum Part {
    REDIS,
    KAFKA,
    DATABASE,
    INSTANCE,
    MACHINE
  }

  /** The instances that must go on answering reads and writes meanwhile. */
  private enum Serving {
    ALL,
    OTHERS,
    NONE
  }

  final Part part;
  private final Serving serving;

  Fault(Part part, Serving serving) {
    this.part = part;
    this.serving = serving;
  }

  /** Whether all its harm is done at one moment, so that nothing is gained by letting it last. */
  boolean isSudden() {
    return losesCommits() || this == DATABASE_BACKEND_KILLED || this == REDIS_CONNECTIONS_RESET;
  }

  boolean losesCommits() {
    return this == LAGGING_STANDBY_PROMOTED || this == BACKUP_RESTORED;
  }

  List<Instance> spared(Testbed bed, Node victim) {
    return switch (serving) {
      case ALL -> bed.fleet.instances();
      case OTHERS ->
          bed.nodes.stream().filter(n -> !n.equals(victim)).<Instance>map(Node::service).toList();
      case NONE -> List.of();
    };
  }

  Damage inject(Testbed bed, Node victim) {
    RedisServer redis = bed.redis;
    PostgresServer postgres = bed.postgres();
    ServiceProcess service = victim.service();
    return switch (this) {
      case REDIS_KILLED -> damage(redis::kill, redis::restart);
      case REDIS_FROZEN -> damage(redis::freeze, redis::thaw);
      case REDIS_RESTARTED_FROM_AN_OLD_SNAPSHOT -> damage(redis.commands()::save, redis::restart);
      case REDIS_FULL_AND_REFUSING -> limitMemory(redis, "noeviction", 1);
      case REDIS_FULL_AND_EVICTING -> forceEvictions(redis);
      case REDIS_SLOW_FOR_ONE_INSTANCE ->
          harm(victim.redisLink(), link -> link.delay(Duration.ofMillis(50)));
      case INSTANCE_CUT_OFF_FROM_REDIS -> harm(victim.redisLink(), TcpProxy::refuse);
      case REDIS_CONNECTIONS_RESET -> harm(victim.redisLink(), TcpProxy::reset);
      case REDIS_CONNECTIONS_SILENT_FOR_GOOD -> harm(victim.redisLink(), TcpProxy::swallowExisting);
      case KAFKA_STOPPED -> damage(bed.kafka::stop, bed.kafka::restart);
      case INSTANCE_CUT_OFF_FROM_THE_DATABASE -> harm(victim.databaseLink(), TcpProxy::refuse);
      case DATABASE_CONNECTIONS_SILENT_FOR_GOOD ->
          harm(victim.databaseLink(), TcpProxy::swallowExisting);
      case DATABASE_STALLED ->
          damage(
              () -> bed.nodes.forEach(node -> node.databaseLink().hold()),
              () -> bed.nodes.forEach(node -> node.databaseLink().restore()));
      case DATABASE_RESTARTED -> damage(postgres::stop, postgres::restart);
      case DATABASE_BACKEND_KILLED -> damage(postgres::killBackend, () -> {});
      case DATABASE_CRASHED -> damage(postgres::crash, postgres::restart);
      case LAGGING_STANDBY_PROMOTED -> afterMoreCommits(bed, bed.prepareFailover());
      case BACKUP_RESTORED -> afterMoreCommits(bed, bed.prepareRestore());
      case INSTANCE_KILLED -> damage(service.process()::kill, () -> bed.restart(victim));
      case INSTANCE_FROZEN -> damage(service.process()::freeze, service.process()::thaw);
      case CPU_SATURATED ->
          new Repeating(4 * Runtime.getRuntime().availableProcessors(), n -> Thread.onSpinWait());
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static Damage damage(Runnable injection, Damage healing) {
    injection.run();
    return healing;
  }

  /** Here the harm is done in the end, when the load has committed something to lose. */
  private static Damage afterMoreCommits(Testbed bed, Runnable loss) {
    String lines = "select count(*) from account_history where kind in ('set', 'transfer')";
    long before = bed.fleet.database().number(lines);
    return () -> {
      eventually("more is committed").until(() -> bed.fleet.database().number(lines) > before + 20);
      loss.run();
    };
  }

  private static Damage harm(TcpProxy link, Consumer<TcpProxy> injection) {
    injection.accept(link);
    return link::restore;
  }

  private static Damage limitMemory(RedisServer redis, String policy, long bytes) {
    redis.commands().configSet("maxmemory-policy", policy);
    redis.commands().configSet("maxmemory", String.valueOf(bytes));
    return () -> redis.commands().configSet("maxmemory", "0");
  }

  /** Another tenant of Redis keeps writing, so that the service's keys are pushed out. */
  private static Damage forceEvictions(RedisServer redis) {
    long evictedBefore = redis.figure("evicted_keys");
    Damage limit = limitMemory(redis, "allkeys-lru", redis.figure("used_memory") + 500_000);
    var tenant = new Repeating(1, n -> addFiller(redis));
    return () -> {
      try (limit;
          tenant) {
        eventually("Redis evicts").until(() -> redis.figure("evicted_keys") > evictedBefore);
      }
    };
  }

  private static void addFiller(RedisServer redis) {
    try {
      redis.commands().setex("filler:" + Fleet.newId(), 10, "x".repeat(20_000));
    } catch (RedisCommandExecutionException e) {
      assertThat(e).hasMessageStartingWith("OOM");
    }
    Unchecked.sleep(Duration.ofMillis(5));
  }
}
