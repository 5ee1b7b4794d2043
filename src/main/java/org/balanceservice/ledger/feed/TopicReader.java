package org.balanceservice.ledger.feed;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.balanceservice.kafka.Deployment;
import org.balanceservice.ledger.log.LogReader;
import org.springframework.kafka.core.ConsumerFactory;

/** Reads back what the topic holds. That includes aborted records, which some consumers see. */
final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(50);

  private final String topic;
  private final Deployment deployment;
  private final Consumer<byte[], byte[]> consumer;

  TopicReader(String topic, Deployment deployment, ConsumerFactory<byte[], byte[]> consumers) {
    this.topic = topic;
    this.deployment = deployment;
    Properties settings = new Properties();
    settings.setProperty(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_uncommitted");
    settings.setProperty(
        ConsumerConfig.MAX_POLL_RECORDS_CONFIG, Integer.toString(LogReader.PAGE_SIZE));
    settings.setProperty(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "10");
    settings.setProperty(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, "3000");
    consumer = consumers.createConsumer(null, null, "-feed", settings);
  }

  /** Whether the topic is as long as these offsets say. If not, Kafka has lost records. */
  boolean reaches(Map<Integer, Long> offsets) {
    return consumer.endOffsets(partitions()).entrySet().stream()
        .allMatch(end -> end.getValue() >= offsets.getOrDefault(end.getKey().partition(), 0L));
  }

  /** A partition that has no offset here, or no longer has that record, is read from its start. */
  void seek(Map<Integer, Long> offsets) {
    consumer.assign(partitions());
    for (TopicPartition partition : consumer.assignment()) {
      consumer.seek(partition, offsets.getOrDefault(partition.partition(), 0L));
    }
  }

  boolean isAtEnd() {
    return consumer.endOffsets(consumer.assignment()).entrySet().stream()
        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
  }

  /** At most a page, and perhaps nothing. Throws if the topic is another deployment's. */
  List<FeedRecord> poll() {
    List<FeedRecord> records = new ArrayList<>();
    for (var polled : consumer.poll(POLL)) {
      if (deployment.isAnothers(polled)) {
        throw new IllegalStateException(
            "The topic %s holds the feed of another database, so this one does not publish. Give each deployment its own balance.namespace, or delete the topic if that database is gone."
                .formatted(topic));
      }
      FeedRecord record = FeedRecord.parse(polled.value());
      if (record != null) {
        records.add(record);
      }
    }
    return records;
  }

  /** For each partition, the first offset that was not yet polled. */
  Map<Integer, Long> offsets() {
    return consumer.assignment().stream()
        .collect(toMap(TopicPartition::partition, consumer::position));
  }

  private List<TopicPartition> partitions() {
    var partitions = consumer.partitionsFor(topic);
    if (partitions.isEmpty()) {
      throw new IllegalStateException("Kafka lacks the topic " + topic);
    }
    return partitions.stream().map(info -> new TopicPartition(topic, info.partition())).toList();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
