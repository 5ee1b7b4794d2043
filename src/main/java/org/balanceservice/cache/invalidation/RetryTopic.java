package org.balanceservice.cache.invalidation;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.kafka.Brokers;
import org.balanceservice.support.QuietLog;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * Hands failed deletes to Kafka from the background, because a send can block and then throw. One
 * that never gets there is still in the log, where the sweeper finds it.
 */
final class RetryTopic {
  private static final int MAX_WAITING = 10_000;

  private final RetryRecords format;
  private final KafkaTemplate<byte[], byte[]> kafka;
  private final Brokers brokers;
  private final KafkaListenerEndpointRegistry containers;
  private final RetryListener listener;
  private final DeadLetters deadLetters;
  private final BlockingQueue<Change> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
  private final QuietLog log = new QuietLog(LoggerFactory.getLogger(RetryTopic.class));
  private volatile long lag;

  RetryTopic(
      RetryRecords format,
      KafkaTemplate<byte[], byte[]> kafka,
      Brokers brokers,
      KafkaListenerEndpointRegistry containers,
      RetryListener listener,
      DeadLetters deadLetters) {
    this.format = format;
    this.kafka = kafka;
    this.brokers = brokers;
    this.containers = containers;
    this.listener = listener;
    this.deadLetters = deadLetters;
  }

  /** Never blocks. */
  void handOver(List<Change> changes) {
    changes.forEach(waiting::offer);
  }

  Retries.Status status() {
    long awaiting = lag;
    return new Retries.Status(
        isUp() ? "up" : "down",
        awaiting,
        awaiting == 0 ? 0 : listener.oldestSeconds(),
        listener.retried(),
        deadLetters.count());
  }

  @Scheduled(fixedDelay = 200)
  void send() {
    if (!isUp()) {
      return;
    }
    List<Change> changes = new ArrayList<>();
    waiting.drainTo(changes);
    try {
      // The first send that throws ends the batch, since each of the rest would block as long.
      CompletableFuture.allOf(
              changes.stream()
                  .map(change -> kafka.send(format.encode(change)))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (RuntimeException e) {
      log.warn("Kafka did not take a retry, which is left to the sweeper", e);
    }
  }

  /** The consumer starts here, since making one throws while no broker's name resolves. */
  @Scheduled(fixedDelay = 1000)
  void watch() {
    try {
      if (isUp()) {
        if (!consumer().isRunning()) {
          consumer().start();
        }
        lag = brokers.lag(format.topic(), format.group());
      }
    } catch (RuntimeException e) {
      log.warn("The retry topic can't be read", e);
    }
  }

  /** Waits briefly, where Spring's own stop would wait half a minute for a Kafka that is down. */
  @EventListener(ContextClosedEvent.class)
  void stop() {
    consumer().stop();
  }

  private MessageListenerContainer consumer() {
    return Objects.requireNonNull(containers.getListenerContainer(RetryListener.ID));
  }

  private boolean isUp() {
    return brokers.has(format.topic());
  }
}
