package org.balanceservice.ledger.feed;

import java.time.Duration;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;
import org.balanceservice.kafka.Brokers;
import org.balanceservice.kafka.Deployment;
import org.jspecify.annotations.Nullable;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.ProducerFactory;

/** The feed's topic, and the clients for it. */
record FeedTopic(
    Deployment deployment,
    Brokers brokers,
    ProducerFactory<byte[], byte[]> producers,
    ConsumerFactory<byte[], byte[]> consumers) {

  /** Every record stays for a week, and each account's last one for good. */
  static NewTopic declaration(Deployment deployment) {
    return TopicBuilder.name(name(deployment))
        .compact()
        .config(
            TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, Long.toString(Duration.ofDays(7).toMillis()))
        .build();
  }

  /** Null while Kafka is down or lacks the topic. */
  @Nullable String id() {
    return brokers.idOf(name(deployment));
  }

  TopicReader reader() {
    return new TopicReader(name(deployment), deployment, consumers);
  }

  TopicWriter writer() {
    return new TopicWriter(name(deployment), deployment, producers);
  }

  private static String name(Deployment deployment) {
    return deployment.topic("changes");
  }
}
