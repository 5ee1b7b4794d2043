package org.balanceservice.cache.invalidation;

import java.time.Duration;
import org.apache.kafka.clients.admin.NewTopic;
import org.balanceservice.cache.Catalog;
import org.balanceservice.cache.SharedCache;
import org.balanceservice.cache.freshness.Freshness;
import org.balanceservice.cache.redis.RedisCache;
import org.balanceservice.cache.redis.RedisConfigured;
import org.balanceservice.kafka.Brokers;
import org.balanceservice.kafka.Deployment;
import org.balanceservice.kafka.KafkaConfigured;
import org.balanceservice.settings.BalanceSettings;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.kafka.KafkaException;
import org.springframework.kafka.config.ContainerCustomizer;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.ExponentialBackOff;

/** With a Redis to delete from there is a sweeper, and with Kafka also the retry topic. */
@Configuration(proxyBeanMethods = false)
@Conditional(RedisConfigured.class)
class InvalidationConfiguration {
  @Bean
  Sweeper sweeper(RedisCache cache, ChangeLog log, Freshness freshness, BalanceSettings settings) {
    return new Sweeper(cache, log, freshness, settings.cache().longestLife());
  }

  @Configuration(proxyBeanMethods = false)
  @Conditional({RedisConfigured.class, KafkaConfigured.class})
  static class OverKafka {
    @Bean
    RetryRecords retryRecords(Deployment deployment) {
      return new RetryRecords(deployment);
    }

    @Bean
    NewTopic invalidations(RetryRecords format) {
      return TopicBuilder.name(format.topic()).build();
    }

    @Bean
    NewTopic deadInvalidations(RetryRecords format) {
      return TopicBuilder.name(format.deadLetterTopic()).build();
    }

    @Bean
    RetryListener retryListener(
        RetryRecords format, SharedCache cache, Catalog catalog, Freshness freshness) {
      return new RetryListener(format, cache, catalog, freshness);
    }

    @Bean
    DeadLetters deadLetters(KafkaTemplate<?, ?> kafka, RetryRecords format) {
      return new DeadLetters(kafka, format.deadLetterTopic());
    }

    @Bean
    RetryTopic retryTopic(
        RetryRecords format,
        KafkaTemplate<byte[], byte[]> kafka,
        Brokers brokers,
        KafkaListenerEndpointRegistry containers,
        RetryListener listener,
        DeadLetters deadLetters) {
      return new RetryTopic(format, kafka, brokers, containers, listener, deadLetters);
    }

    /** Spring's default handler would drop a record after ten quick tries. */
    @Bean
    ContainerCustomizer<Object, Object, ConcurrentMessageListenerContainer<Object, Object>>
        retryForEver(DeadLetters deadLetters) {
      var pauses = new ExponentialBackOff(100, 2);
      pauses.setMaxInterval(2000);
      var errors = new DefaultErrorHandler(deadLetters, pauses);
      errors.addNotRetryableExceptions(RetryListener.MalformedRecord.class);
      errors.setLogLevel(KafkaException.Level.DEBUG);
      var threads = new SimpleAsyncTaskExecutor("kafka-consumer-");
      threads.setDaemon(true);
      return container -> {
        container.setCommonErrorHandler(errors);
        ContainerProperties properties = container.getContainerProperties();
        properties.setListenerTaskExecutor(threads);
        properties.setSyncCommitTimeout(Duration.ofSeconds(5));
        properties.setShutdownTimeout(2000);
        if (properties.getAuthExceptionRetryInterval() == null) {
          properties.setAuthExceptionRetryInterval(Duration.ofSeconds(10));
        }
      };
    }
  }
}
