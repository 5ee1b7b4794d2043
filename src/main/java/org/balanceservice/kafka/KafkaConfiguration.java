package org.balanceservice.kafka;

import org.apache.kafka.clients.admin.NewTopic;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.kafka.autoconfigure.DefaultKafkaConsumerFactoryCustomizer;
import org.springframework.boot.kafka.autoconfigure.DefaultKafkaProducerFactoryCustomizer;
import org.springframework.boot.kafka.autoconfigure.KafkaProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.support.ProducerListener;

/** Adjusts Boot's Kafka clients, so that Kafka being down holds up nothing but their own work. */
@Configuration(proxyBeanMethods = false)
@Conditional(KafkaConfigured.class)
class KafkaConfiguration {
  KafkaConfiguration(Environment environment) {
    KafkaSettings.refuseWhatWouldBeIgnored(environment);
  }

  @Bean
  DefaultKafkaProducerFactoryCustomizer producerSettings() {
    return factory -> {
      factory.updateConfigs(KafkaSettings.forProducers(factory.getConfigurationProperties()));
      // Whatever is unsent at the end is still in the log.
      factory.setPhysicalCloseTimeout(0);
    };
  }

  @Bean
  DefaultKafkaConsumerFactoryCustomizer consumerSettings() {
    return factory ->
        factory.updateConfigs(KafkaSettings.forConsumers(factory.getConfigurationProperties()));
  }

  /** Boot's would log every record that fails. The senders report at a bounded rate. */
  @Bean
  ProducerListener<Object, Object> quietProducerListener() {
    return new ProducerListener<>() {};
  }

  @Bean
  Brokers brokers(KafkaAdmin admin, ObjectProvider<NewTopic> topics, KafkaProperties properties) {
    return new Brokers(admin, topics.stream().toList(), properties.getAdmin().isAutoCreate());
  }
}
