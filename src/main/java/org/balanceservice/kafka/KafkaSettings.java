package org.balanceservice.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.balanceservice.settings.RefusedSettings;
import org.springframework.core.env.Environment;

/** The client settings that the service fixes or defaults. Boot passes all others on. */
final class KafkaSettings {
  private static final String PREFIX = "spring.kafka.";
  private static final String ADVICE =
      "Remove it: the service sets this itself, so that no record is lost or out of order.";

  private static final Map<String, Object> PRODUCER =
      Map.of(
          "acks",
          "all",
          "enable.idempotence",
          "true",
          // A batch that fails must not be overtaken by the next.
          "max.in.flight.requests.per.connection",
          "1",
          "retries",
          Integer.toString(Integer.MAX_VALUE),
          "key.serializer",
          ByteArraySerializer.class.getName(),
          "value.serializer",
          ByteArraySerializer.class.getName());

  private static final Map<String, Object> CONSUMER =
      Map.of(
          "auto.offset.reset",
          "earliest",
          "enable.auto.commit",
          "false",
          "key.deserializer",
          ByteArrayDeserializer.class.getName(),
          "value.deserializer",
          ByteArrayDeserializer.class.getName());

  private static final List<String> UNUSED =
      List.of(
          "admin.fail-fast",
          "admin.modify-topic-configs",
          "consumer.auto-commit-interval",
          "listener.ack-count",
          "listener.ack-mode",
          "listener.ack-time",
          "listener.async-acks",
          "listener.auto-startup",
          "listener.missing-topics-fatal",
          "listener.type",
          "producer.transaction-id-prefix",
          "retry",
          "streams",
          "template.default-topic",
          "template.transaction-id-prefix");

  private KafkaSettings() {}

  static void refuseWhatWouldBeIgnored(Environment environment) {
    UNUSED.forEach(name -> RefusedSettings.refuse(environment, ADVICE, PREFIX + name));
    PRODUCER.forEach((key, value) -> refuseOther(environment, "producer", key, value));
    CONSUMER.forEach((key, value) -> refuseOther(environment, "consumer", key, value));
    refuseOther(environment, "producer", "transactional.id", "");
    refuseOther(environment, "consumer", "group.id", "");
  }

  /** By default a send may block for a minute, and fails only after two. */
  static Map<String, Object> forProducers(Map<String, Object> given) {
    Map<String, Object> settings = new HashMap<>(given);
    settings.putIfAbsent("max.block.ms", 2000);
    settings.putIfAbsent("batch.size", 128 * 1024);
    settings.putIfAbsent("linger.ms", 5);
    settings.putIfAbsent("request.timeout.ms", 3000);
    settings.putIfAbsent(
        "delivery.timeout.ms",
        millis(settings, "linger.ms") + millis(settings, "request.timeout.ms") + 2000);
    settings.putAll(PRODUCER);
    return settings;
  }

  static Map<String, Object> forConsumers(Map<String, Object> given) {
    Map<String, Object> settings = new HashMap<>(given);
    settings.putIfAbsent("allow.auto.create.topics", false);
    // Only the classic protocol lets a client choose how soon a dead member's partitions move.
    settings.putIfAbsent("group.protocol", "classic");
    if ("classic".equalsIgnoreCase(String.valueOf(settings.get("group.protocol")))) {
      settings.putIfAbsent("heartbeat.interval.ms", 1000);
      settings.putIfAbsent(
          "session.timeout.ms", 4000 + 3 * millis(settings, "heartbeat.interval.ms"));
    }
    settings.putAll(CONSUMER);
    return settings;
  }

  /** Boot has three ways to give a client's setting. */
  private static void refuseOther(Environment environment, String client, String key, Object own) {
    for (String name :
        List.of(
            PREFIX + client + "." + key.replace('.', '-'),
            PREFIX + client + ".properties." + key,
            PREFIX + "properties." + key)) {
      RefusedSettings.refuse(environment, ADVICE, name + "=" + own);
    }
  }

  private static int millis(Map<String, Object> settings, String key) {
    return Integer.parseInt(String.valueOf(settings.get(key)).trim());
  }
}
