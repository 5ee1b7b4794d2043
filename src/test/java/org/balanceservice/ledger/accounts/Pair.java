package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.balanceservice.faults.Fleet;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.balanceservice.testing.Unchecked;

/** A {@link Fleet} of two in this JVM with a Redis of its own, for a class's tests to share. */
public record Pair(TestDatabase database, RedisServer redis, ServiceContext a, ServiceContext b)
    implements AutoCloseable {

  /** Longer than the default, so that a busy machine doesn't make it lapse. */
  public static final Duration LEASE = Duration.ofSeconds(2);

  public static Pair start() {
    return start(UnaryOperator.identity());
  }

  public static Pair start(UnaryOperator<Setup> settings) {
    TestDatabase database = PostgresServer.shared().newDatabase();
    RedisServer redis = RedisServer.start();
    Setup setup = settings.apply(Setup.of(database, redis).set("balance.lease", LEASE));
    var pair =
        new Pair(database, redis, setup.start(WatchedLoads.class), setup.start(WatchedLoads.class));
    pair.awaitHealthy();
    return pair;
  }

  public List<Api> apis() {
    return List.of(a.api(), b.api());
  }

  public void awaitHealthy() {
    fleet().awaitHealthy();
  }

  /** Accounts that the two have loaded from the database. */
  public long loads() {
    return apis().stream().mapToLong(api -> api.count("/database/loads")).sum();
  }

  /** Lets the time pass after which an unacknowledged change must show. */
  public void passOneLease() {
    Unchecked.sleep(LEASE);
  }

  /** Reads once from each instance, with no second try. */
  public void assertBothShow(String id, String balance) {
    for (Api api : apis()) {
      assertThat(api.get(id).expect(200).balance()).isEqualTo(balance);
    }
  }

  /** Waits for a fill, which follows the answer that it belongs to. */
  public String awaitInRedis(String id) {
    String key = database.redisKey(id);
    return Waits.patiently().until(() -> redis.commands().get(key), value -> value != null);
  }

  @Override
  public void close() {
    try (redis) {
      fleet().close();
    }
  }

  private Fleet fleet() {
    return new Fleet(database, List.of(a, b));
  }
}
