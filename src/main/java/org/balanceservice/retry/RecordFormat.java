package org.balanceservice.retry;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Change;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The topics and their records: the id as key, {@code {"accountId":"42","version":3}} as value. */
final class RecordFormat {
  static final String TOPIC = "balance.invalidations";
  static final String DEAD_LETTERS = "balance.invalidations.dlt";
  static final String GROUP = "balance-invalidations";

  private RecordFormat() {}

  static ProducerRecord<byte[], byte[]> encode(Change change) {
    String id = change.id().value();
    JsonMapper json = JsonMapper.shared();
    return new ProducerRecord<>(
        TOPIC,
        id.getBytes(StandardCharsets.UTF_8),
        json.writeValueAsBytes(
            json.createObjectNode().put("accountId", id).put("version", change.version())));
  }

  /** The account whose value is to be deleted, whatever its version. Null if there is none. */
  static @Nullable AccountId decode(byte @Nullable [] value) {
    if (value == null) {
      return null;
    }
    try {
      JsonNode id = JsonMapper.shared().readTree(value).path("accountId");
      return id.isString() && AccountId.isValid(id.stringValue())
          ? new AccountId(id.stringValue())
          : null;
    } catch (JacksonException e) {
      return null;
    }
  }
}
