package org.balanceservice.kafka;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicListing;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.balanceservice.support.QuietLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Watches Kafka from the background, and creates the declared topics once it answers. Spring would
 * do that only during the start, and hold the start up for as long as Kafka is down.
 */
public final class Brokers {
  private static final int TIMEOUT_MILLIS = 3000;
  private static final Logger log = LoggerFactory.getLogger(Brokers.class);

  private final KafkaAdmin kafkaAdmin;
  private final List<NewTopic> declared;
  private final boolean createsTopics;
  private final QuietLog failures = new QuietLog(log);
  private volatile @Nullable Admin client;
  private volatile Map<String, TopicListing> topics = Map.of();
  private volatile boolean closed;
  private boolean reported;

  Brokers(KafkaAdmin kafkaAdmin, List<NewTopic> declared, boolean createsTopics) {
    this.kafkaAdmin = kafkaAdmin;
    this.declared = declared;
    this.createsTopics = createsTopics;
    kafkaAdmin.setAutoCreate(false);
  }

  /** Whether Kafka answered a moment ago, and had this topic. Never blocks. */
  public boolean has(String topic) {
    return topics.containsKey(topic);
  }

  /** Kafka's id for a topic that it {@link #has}, or else null. */
  public @Nullable String idOf(String topic) {
    TopicListing listing = topics.get(topic);
    return listing == null ? null : listing.topicId().toString();
  }

  /**
   * The records that the group has not yet got past. Blocks, and throws if Kafka is down. A
   * consumer's own lag metric would cover only its partitions, and stand still while a record keeps
   * failing.
   */
  public long lag(String topic, String group) {
    Admin admin = client;
    if (admin == null) {
      throw new IllegalStateException("Kafka is down");
    }
    List<TopicPartition> partitions =
        answer(admin.describeTopics(List.of(topic)).allTopicNames()).values().stream()
            .flatMap(description -> description.partitions().stream())
            .map(partition -> new TopicPartition(topic, partition.partition()))
            .toList();
    Map<TopicPartition, OffsetAndMetadata> committed =
        answer(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
    Map<TopicPartition, Long> starts = offsets(admin, partitions, OffsetSpec.earliest());
    long lag = 0;
    for (var end : offsets(admin, partitions, OffsetSpec.latest()).entrySet()) {
      OffsetAndMetadata done = committed.get(end.getKey());
      long next = Math.max(starts.getOrDefault(end.getKey(), 0L), done == null ? 0 : done.offset());
      lag += Math.max(0, end.getValue() - next);
    }
    return lag;
  }

  @Scheduled(fixedDelay = 1000)
  void watch() {
    if (declared.isEmpty()) {
      return;
    }
    try {
      topics = answer(connect().listTopics().namesToListings());
    } catch (RuntimeException e) {
      disconnect();
      report("Kafka is unavailable: " + Throwables.getRootCause(e));
      return;
    }
    List<String> missing = declared.stream().map(NewTopic::name).filter(t -> !has(t)).toList();
    if (!missing.isEmpty()) {
      create(missing);
    } else if (reported) {
      reported = false;
      log.info("Kafka is available");
    }
  }

  /** Also ends the call that a scheduled task may be waiting on. */
  @EventListener(ContextClosedEvent.class)
  void close() {
    closed = true;
    disconnect();
  }

  private void create(List<String> missing) {
    if (!createsTopics) {
      report("Kafka lacks the topics " + missing);
      return;
    }
    try {
      kafkaAdmin.createOrModifyTopics(
          declared.stream().filter(topic -> !has(topic.name())).toArray(NewTopic[]::new));
    } catch (RuntimeException e) {
      report("Kafka did not create the topics " + missing + ": " + Throwables.getRootCause(e));
    }
  }

  private void report(String trouble) {
    reported |= !closed && failures.warn(trouble);
  }

  /** Kafka's clients throw as they are made, for as long as no broker's name resolves. */
  private synchronized Admin connect() {
    if (closed) {
      throw new IllegalStateException("The service is stopping");
    }
    Admin admin = client;
    if (admin == null) {
      Map<String, Object> options = new HashMap<>(kafkaAdmin.getConfigurationProperties());
      options.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
      options.putIfAbsent(
          AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
          options.get(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG));
      admin = Admin.create(options);
      client = admin;
    }
    return admin;
  }

  private synchronized void disconnect() {
    Admin admin = client;
    client = null;
    topics = Map.of();
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
  }

  private static Map<TopicPartition, Long> offsets(
      Admin admin, List<TopicPartition> partitions, OffsetSpec which) {
    return Maps.transformValues(
        answer(admin.listOffsets(Maps.toMap(partitions, partition -> which)).all()),
        ListOffsetsResultInfo::offset);
  }

  private static <T> T answer(KafkaFuture<T> call) {
    return call.toCompletionStage().toCompletableFuture().join();
  }
}
