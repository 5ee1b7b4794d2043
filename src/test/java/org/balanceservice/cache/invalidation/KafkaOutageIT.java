package org.balanceservice.cache.invalidation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.cache.redis.Samples.eventually;
import static org.balanceservice.cache.redis.Samples.ids;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.balanceservice.testing.KafkaBroker;
import org.balanceservice.testing.Published;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.Test;

class KafkaOutageIT {
  @Test
  void deletesAndTheFeedWaitWhileKafkaIsDownAndGoOnWhenItJoins() {
    try (var redis = RedisServer.start();
        var kafka = KafkaBroker.stopped();
        var service =
            Setup.of(redis, kafka)
                .set("spring.data.redis.timeout", "10s")
                .set("balance.feed.enabled", true)
                .start()) {
      var cache = new Cache(service, redis);
      var ids = ids("waiting", 1);
      cache.hold(ids, 2);
      cache.refuseDeletes();
      cache.invalidate(ids);
      service.api().put("42", "1.00").expect(201);
      assertThat(cache.status().kafka()).isEqualTo("down");

      kafka.restart();
      eventually().until(() -> cache.status().awaiting() == 2);
      assertThat(kafka.records("balance.invalidations"))
          .extracting(ConsumerRecord::key)
          .containsExactly("waiting0", "42");
      Published.on(kafka, "balance").await(Map.of("42", 1L));

      kafka.stop();
      service.api().put("42", "2.00").expect(200);
      cache.awaitKafka("down");
      kafka.restart();
      cache.allowDeletes();
      cache.awaitDeleted(ids);
      Published.on(kafka, "balance").await(Map.of("42", 2L));
    }
  }

  @Test
  void withoutRedisKafkaIsOff() {
    try (var service = Setup.of(KafkaBroker.shared()).start()) {
      service.api().put("42", "1.00").expect(201);

      assertThat(service.bean(Retries.class).status())
          .isEqualTo(new Retries.Status("off", 0, 0, 0, 0));
    }
  }
}
