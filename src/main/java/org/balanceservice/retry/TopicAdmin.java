package org.balanceservice.retry;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;
import org.balanceservice.concurrent.QuietLog;
import org.slf4j.LoggerFactory;

/** Creates the topics and measures the backlog. Its methods block, and throw if Kafka is down. */
final class TopicAdmin implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 3000;

  private final Admin admin;
  private final QuietLog log = new QuietLog(LoggerFactory.getLogger(TopicAdmin.class));

  /** Throws while no broker's name resolves. */
  TopicAdmin(Map<String, Object> connection) {
    Map<String, Object> options = new HashMap<>(connection);
    options.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
    options.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
    admin = Admin.create(options);
  }

  /** Creates whichever topic is missing, with the broker's defaults, if this client may. */
  void createTopics() {
    var existing = answer(admin.listTopics().names());
    for (String topic : List.of(RecordFormat.TOPIC, RecordFormat.DEAD_LETTERS)) {
      if (!existing.contains(topic)) {
        create(topic);
      }
    }
  }

  /** The records that the consumer group has not yet got past. */
  long lag() {
    List<TopicPartition> partitions =
        answer(admin.describeTopics(List.of(RecordFormat.TOPIC)).allTopicNames()).values().stream()
            .flatMap(topic -> topic.partitions().stream())
            .map(partition -> new TopicPartition(RecordFormat.TOPIC, partition.partition()))
            .toList();
    Map<TopicPartition, OffsetAndMetadata> committed =
        answer(admin.listConsumerGroupOffsets(RecordFormat.GROUP).partitionsToOffsetAndMetadata());
    Map<TopicPartition, Long> starts = offsets(partitions, OffsetSpec.earliest());
    long lag = 0;
    for (var end : offsets(partitions, OffsetSpec.latest()).entrySet()) {
      OffsetAndMetadata done = committed.get(end.getKey());
      long next = Math.max(starts.getOrDefault(end.getKey(), 0L), done == null ? 0 : done.offset());
      lag += Math.max(0, end.getValue() - next);
    }
    return lag;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private void create(String topic) {
    try {
      NewTopic request = new NewTopic(topic, Optional.empty(), Optional.empty());
      answer(admin.createTopics(List.of(request)).all());
    } catch (RuntimeException e) {
      if (!(e.getCause() instanceof TopicExistsException)) {
        log.warn("Kafka did not create the topic " + topic, e);
      }
    }
  }

  private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
    return Maps.transformValues(
        answer(admin.listOffsets(Maps.toMap(partitions, partition -> which)).all()),
        ListOffsetsResultInfo::offset);
  }

  private static <T> T answer(KafkaFuture<T> call) {
    return call.toCompletionStage().toCompletableFuture().join();
  }
}
