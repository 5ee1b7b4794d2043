package org.balanceservice.ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import org.balanceservice.settings.BalanceSettings.OnWrite;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.StalledCommit;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fleet with one instance for each policy, on a database whose commits can stall or fail. */
class OnWriteIT {
  private static final Map<OnWrite, ServiceContext> fleet = new EnumMap<>(OnWrite.class);
  private static TestDatabase database;
  private static RedisServer redis;

  @BeforeAll
  static void start() {
    database = PostgresServer.shared().newDatabase();
    redis = RedisServer.start();
    Setup setup = Setup.of(database, redis).set("balance.lease", Pair.LEASE);
    for (OnWrite policy : OnWrite.values()) {
      fleet.put(policy, setup.set("balance.cache.on-write", policy).start());
    }
    fleet.values().forEach(ServiceContext::awaitHealthy);
    database
        .sql()
        .execute(
            """
            create function at_commit() returns trigger language plpgsql as $$ begin
              if new.balance = 13 then raise 'the commit fails'; end if;
              return null;
            end $$;
            create constraint trigger at_commit after update on account
              deferrable initially deferred for each row execute function at_commit()
            """);
  }

  @AfterAll
  static void stop() {
    fleet.values().forEach(ServiceContext::close);
    redis.close();
    database.close();
  }

  @ParameterizedTest
  @EnumSource
  void acknowledgedWriteHasReplacedOrRemovedTheValueInRedis(OnWrite policy) {
    String id = cachedAccount("plain-" + policy);
    Api writer = fleet.get(policy).api();

    writer.put(id, "2.00").expect(200);

    if (policy == OnWrite.UPDATE) {
      assertThat(inRedis(id)).contains("\"2.00\"");
    } else {
      assertThat(inRedis(id)).isNull();
    }
    assertThat(writer.get(id).tier()).as("the log refreshes a near entry").isEqualTo("near");
    assertAllShow(id, "2.00");
  }

  @ParameterizedTest
  @EnumSource
  void slowCommitShowsOnlyOnceItHasEnded(OnWrite policy) {
    String id = cachedAccount("slow-" + policy);

    try (var stall = new StalledCommit(database, id)) {
      var write = Waits.inBackground(() -> fleet.get(policy).api().put(id, "2.00"));
      stall.awaitReached();
      assertThat(inRedis(id) == null).isEqualTo(policy == OnWrite.INVALIDATE_FIRST);
      assertAllShow(id, "1.00");
      stall.release();

      write.join().expect(200);
    }
    assertAllShow(id, "2.00");
  }

  @ParameterizedTest
  @EnumSource
  void failedCommitNeverShows(OnWrite policy) {
    String id = cachedAccount("failed-" + policy);

    assertThat(fleet.get(policy).api().put(id, "13").expect(409).code())
        .isEqualTo("database_refused");

    assertAllShow(id, "1.00");
    assertThat(fleet.get(policy).api().put(id, "3.00").expect(200).version()).isEqualTo(2);
    assertAllShow(id, "3.00");
  }

  private static String cachedAccount(String id) {
    fleet.get(OnWrite.INVALIDATE).api().put(id, "1.00").expect(201);
    assertAllShow(id, "1.00");
    Waits.until(() -> inRedis(id) != null);
    return id;
  }

  private static void assertAllShow(String id, String balance) {
    for (ServiceContext instance : fleet.values()) {
      assertThat(instance.api().get(id).expect(200).balance()).isEqualTo(balance);
    }
  }

  private static String inRedis(String id) {
    return redis.commands().get(database.redisKey(id));
  }
}
