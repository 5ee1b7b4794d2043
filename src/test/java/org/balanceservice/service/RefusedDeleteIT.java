package org.balanceservice.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Redis refuses DEL for a while. Writes succeed, and their deletes land afterwards. */
class RefusedDeleteIT {
  @AutoClose private final TestDatabase database = PostgresServer.shared().newDatabase();
  @AutoClose private final RedisServer redis = RedisServer.start();
  private final Setup setup = Setup.of(database, redis).set("balance.lease", Pair.LEASE);
  private final String id = UUID.randomUUID().toString();

  @Test
  void refusedDeleteLandsThroughKafka() {
    KafkaBroker kafka = KafkaBroker.shared();
    try (ServiceContext service = setup.with(kafka).start()) {
      writeWhileDeletesAreRefused(service);

      // Once the row counts as delivered the sweeper leaves it alone, so only Kafka can finish.
      Waits.until(() -> undelivered() == 0);
      assertThat(kafka.records("balance.invalidations"))
          .filteredOn(record -> id.equals(record.key()))
          .extracting(ConsumerRecord::value)
          .contains("{\"accountId\":\"" + id + "\",\"version\":2}");

      assertDeleteLandsOnceAllowed(service.api());
    }
  }

  @Test
  void refusedDeleteLandsThroughTheSweeperWithNoKafka() {
    try (ServiceContext service = setup.start()) {
      writeWhileDeletesAreRefused(service);

      Waits.until(() -> service.api().count("/retry/awaiting") == 1);
      assertThat(undelivered()).isOne();

      assertDeleteLandsOnceAllowed(service.api());
    }
  }

  private void writeWhileDeletesAreRefused(ServiceContext service) {
    service.awaitHealthy();
    service.api().put(id, "1.00").expect(201);
    Waits.until(() -> undelivered() == 0);
    service.api().get(id).expect(200);
    Waits.until(() -> inRedis() != null);

    redis.commands().aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.DEL));
    service.api().put(id, "2.00").expect(200);
  }

  /** Nothing reads the account until the end, because a fill would replace the old value too. */
  private void assertDeleteLandsOnceAllowed(Api api) {
    assertThat(inRedis()).endsWith(" 1.00 CNY");

    redis.commands().aclSetuser("default", AclSetuserArgs.Builder.addCommand(CommandType.DEL));

    Waits.until(() -> inRedis() == null);
    Waits.until(() -> api.count("/retry/retried") > 0 && api.count("/retry/awaiting") == 0);
    assertThat(api.get(id).balance()).isEqualTo("2.00");
  }

  private long undelivered() {
    return database.number("select count(*) from change_log where not delivered");
  }

  private String inRedis() {
    return redis.commands().get(database.redisKey(id));
  }
}
