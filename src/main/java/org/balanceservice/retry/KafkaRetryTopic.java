package org.balanceservice.retry;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.concurrent.QuietLog;
import org.balanceservice.concurrent.Worker;
import org.balanceservice.store.Outbox;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.util.backoff.FixedBackOff;

/**
 * The retry topic on Kafka. Kafka's clients throw when no broker's name resolves, so they are all
 * made in the background, and the service starts without them.
 */
final class KafkaRetryTopic implements RetryTopic {
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final Logger log = LoggerFactory.getLogger(KafkaRetryTopic.class);

  /** Boot's {@code spring.kafka.*} settings for each kind of client. */
  record Connection(
      Map<String, Object> admin, Map<String, Object> producer, Map<String, Object> consumer) {}

  private final Connection connection;
  private final RetryProducer retries;

  /** Apart from the other, so that a missing dead-letter topic never holds up a retry. */
  private final RetryProducer deadLetters;

  private final RetryListener listener;
  private final KafkaMessageListenerContainer<byte[], byte[]> consumer;
  private final Worker keeper = new Worker("kafka-keeper");
  private final QuietLog failures = new QuietLog(log);
  private volatile @Nullable TopicAdmin admin;
  private volatile boolean up;
  private volatile boolean closed;
  private volatile long lag;
  private boolean reported;

  KafkaRetryTopic(Connection connection, SharedCache cache, Outbox outbox) {
    this.connection = connection;
    retries = new RetryProducer("kafka-retries", connection.producer());
    deadLetters = new RetryProducer("kafka-dead-letters", connection.producer());
    listener = new RetryListener(cache, outbox, deadLetters);
    consumer = consumer(connection.consumer(), listener);
  }

  @Override
  public CompletableFuture<Boolean> handOver(List<Outbox.Row> rows) {
    return up
        ? retries.send(rows.stream().map(row -> RecordFormat.encode(row.change())).toList())
        : CompletableFuture.completedFuture(false);
  }

  @Override
  public Deliveries.Status status() {
    long awaiting = lag;
    return new Deliveries.Status(
        up ? "up" : "down",
        awaiting,
        awaiting == 0 ? 0 : listener.oldestSeconds(),
        listener.retried(),
        listener.deadLetters());
  }

  @Override
  public void start() {
    keeper.every(PAUSE, this::tend);
  }

  @Override
  public void close() {
    closed = true;
    closeAdmin(); // Ends the call that the keeper may be waiting on.
    keeper.close();
    closeAdmin();
    up = false;
    consumer.stop();
    retries.close();
    deadLetters.close();
  }

  private void tend() {
    try {
      TopicAdmin topics = admin;
      if (topics == null) {
        topics = new TopicAdmin(connection.admin());
        admin = topics;
        topics.createTopics();
      }
      lag = topics.lag();
      if (!consumer.isRunning()) {
        consumer.start();
      }
      up = true;
      if (reported) {
        reported = false;
        log.info("Kafka is available");
      }
    } catch (RuntimeException e) {
      up = false;
      closeAdmin();
      if (!closed) {
        reported |= failures.warn("Kafka is unavailable: " + Throwables.getRootCause(e));
      }
    }
  }

  private void closeAdmin() {
    TopicAdmin topics = admin;
    admin = null;
    if (topics != null) {
      topics.close();
    }
  }

  private static KafkaMessageListenerContainer<byte[], byte[]> consumer(
      Map<String, Object> connection, RetryListener listener) {
    Map<String, Object> options = new HashMap<>(connection);
    options.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    options.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    options.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    // Only the classic protocol lets a client choose how soon a dead member's partitions move.
    options.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
    options.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 7000);
    options.putIfAbsent(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1000);

    SimpleAsyncTaskExecutor thread = new SimpleAsyncTaskExecutor("kafka-consumer-");
    thread.setDaemon(true);
    ContainerProperties properties = new ContainerProperties(RecordFormat.TOPIC);
    properties.setGroupId(RecordFormat.GROUP);
    properties.setMessageListener(listener);
    properties.setListenerTaskExecutor(thread);
    properties.setAckMode(ContainerProperties.AckMode.MANUAL_IMMEDIATE);
    properties.setPollTimeout(PAUSE.toMillis());
    properties.setSyncCommitTimeout(Duration.ofSeconds(5));
    properties.setAuthExceptionRetryInterval(Duration.ofSeconds(10));
    properties.setShutdownTimeout(2000);

    var container =
        new KafkaMessageListenerContainer<>(
            new DefaultKafkaConsumerFactory<>(
                options, new ByteArrayDeserializer(), new ByteArrayDeserializer()),
            properties);
    // Spring's default handler would drop a batch after ten tries.
    container.setCommonErrorHandler(
        new DefaultErrorHandler(new FixedBackOff(10_000, FixedBackOff.UNLIMITED_ATTEMPTS)));
    return container;
  }
}
