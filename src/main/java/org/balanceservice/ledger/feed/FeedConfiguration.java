package org.balanceservice.ledger.feed;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.kafka.Brokers;
import org.balanceservice.kafka.Deployment;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.ProducerFactory;

/** The feed needs Kafka, and no Redis. */
@Configuration(proxyBeanMethods = false)
// Not ConditionalOnBooleanProperty, which would take "yes" and "on" for off.
@ConditionalOnExpression("environment.getProperty('balance.feed.enabled', T(Boolean), false)")
@Import({FeedQueries.class, Corrections.class, Publisher.Parts.class})
class FeedConfiguration {
  private final Deployment deployment;

  FeedConfiguration(Optional<Deployment> onKafka) {
    deployment =
        onKafka.orElseThrow(
            () ->
                new FailureAnalyzedException(
                    "balance.feed.enabled is on, and there is no Kafka to publish to.",
                    "Name the brokers in spring.kafka.bootstrap-servers."));
  }

  @Bean
  NewTopic changes() {
    return FeedTopic.declaration(deployment);
  }

  @Bean
  FeedTopic feedTopic(
      Brokers brokers,
      ProducerFactory<byte[], byte[]> producers,
      ConsumerFactory<byte[], byte[]> consumers) {
    return new FeedTopic(deployment, brokers, producers, consumers);
  }

  @Bean
  Feed feed(Publisher.Parts parts, PoolRouter router, MeterRegistry meters) {
    Feed feed = new Feed(parts, router);
    Gauge.builder("balance.feed.lag.seconds", feed::lagSeconds)
        .description("Age of the change that the feed has come to, or 0 if it has caught up")
        .register(meters);
    return feed;
  }
}
