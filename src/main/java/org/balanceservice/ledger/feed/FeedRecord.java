package org.balanceservice.ledger.feed;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.balanceservice.ledger.rules.AccountId;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The value of a record: a line of history, or a correction. */
record FeedRecord(JsonNode json) {
  private static final String CORRECTION = "correction";

  /** The state of an account whose creation was lost. */
  private static final String NEVER_OPENED =
      """
      {"version":0,"kind":"delete","balance":"0","currency":null,"held":"0","creditLimit":"0",
       "frozen":false}""";

  /** Null for what is no record of the feed, as a person may send one. */
  static @Nullable FeedRecord parse(byte @Nullable [] value) {
    try {
      JsonNode json = JsonMapper.shared().readTree(value == null ? new byte[0] : value);
      boolean isOurs =
          json.path("version").isIntegralNumber()
              && json.path("version").canConvertToLong()
              && AccountId.isValid(json.path("accountId").asString(""));
      return isOurs ? new FeedRecord(json) : null;
    } catch (JacksonException e) {
      return null;
    }
  }

  /** Takes consumers back to the state that a line left. With no line, to before the first. */
  static FeedRecord correction(String accountId, @Nullable String line) {
    JsonNode state = JsonMapper.shared().readTree(line == null ? NEVER_OPENED : line);
    int decimals = new BigDecimal(state.required("balance").asString()).scale();
    ObjectNode json =
        JsonMapper.shared().createObjectNode().put("accountId", accountId).setAll(state.asObject());
    json.put("kind", CORRECTION)
        .put("amount", BigDecimal.valueOf(0, decimals).toPlainString())
        .put("time", Instant.now().toString())
        .put("exists", !state.required("kind").asString().equals("delete"));
    List.of("reference", "idempotencyKey", "actor", "transferId", "holdId").forEach(json::putNull);
    return new FeedRecord(json);
  }

  String accountId() {
    return json.required("accountId").asString();
  }

  /** A line's own version, or the first that a correction takes back. */
  long disputedVersion() {
    boolean isCorrection = json.path("kind").asString("").equals(CORRECTION);
    return json.required("version").asLong() + (isCorrection ? 1 : 0);
  }

  /** Whether it is this line. A field that lines have gained since it was sent does not count. */
  boolean is(String line) {
    JsonNode stored = JsonMapper.shared().readTree(line);
    return json.propertyStream()
        .allMatch(field -> field.getValue().equals(stored.get(field.getKey())));
  }
}
