package org.balanceservice.cache.invalidation;

import java.util.function.Predicate;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.balanceservice.cache.freshness.Change;
import org.balanceservice.kafka.Deployment;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The topics and their records: the id as key, {@code {"accountId":"42","version":3}} as value. */
public record RetryRecords(Deployment deployment) {
  /** As the manual has it. Operators write such records by hand, and older ones may be waiting. */
  static final String ID_FIELD = "accountId";

  public String topic() {
    return deployment.topic("invalidations");
  }

  public String group() {
    return deployment.group("invalidations");
  }

  String deadLetterTopic() {
    return deployment.topic("invalidations.dlt");
  }

  ProducerRecord<byte[], byte[]> encode(Change change) {
    String id = change.id();
    JsonMapper json = JsonMapper.shared();
    JsonNode value = json.createObjectNode().put(ID_FIELD, id).put("version", change.version());
    return deployment.record(topic(), id, json.writeValueAsBytes(value));
  }

  /** The id whose value is to be deleted, whatever its version. Null if there is none. */
  static @Nullable String decode(byte @Nullable [] value, Predicate<String> isId) {
    if (value == null) {
      return null;
    }
    try {
      JsonNode id = JsonMapper.shared().readTree(value).path(ID_FIELD);
      return id.isString() && isId.test(id.stringValue()) ? id.stringValue() : null;
    } catch (JacksonException e) {
      return null;
    }
  }
}
