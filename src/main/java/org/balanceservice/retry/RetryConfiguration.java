package org.balanceservice.retry;

import java.util.List;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.store.Outbox;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.ProducerFactory;

/** Uses Kafka when a setting names its brokers and there is a Redis to delete from. */
@Configuration(proxyBeanMethods = false)
class RetryConfiguration {
  @Bean
  Courier deliveries(
      SharedCache cache,
      Outbox outbox,
      Environment environment,
      KafkaAdmin admin,
      ProducerFactory<?, ?> producers,
      ConsumerFactory<?, ?> consumers) {
    List<String> brokers =
        Binder.get(environment)
            .bind("spring.kafka.bootstrap-servers", Bindable.listOf(String.class))
            .orElse(List.of());
    if (cache == SharedCache.NONE || brokers.stream().allMatch(String::isBlank)) {
      return new Courier(cache, outbox, RetryTopic.NONE);
    }
    var connection =
        new KafkaRetryTopic.Connection(
            admin.getConfigurationProperties(),
            producers.getConfigurationProperties(),
            consumers.getConfigurationProperties());
    return new Courier(cache, outbox, new KafkaRetryTopic(connection, cache, outbox));
  }
}
