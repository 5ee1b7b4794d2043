package org.balanceservice.checker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The two consumers of {@code docs/feed.md}, side by side, and no wiser than that page. */
public final class FeedConsumers {
  /** The first consumer: the last record of each key. */
  public final Map<String, JsonNode> lastRecords = new HashMap<>();

  /** The second consumer: the lines of each account that it has taken, and has not undone. */
  public final Map<String, List<JsonNode>> lines = new HashMap<>();

  /** The lines that a correction has made the second consumer undo. */
  public final List<JsonNode> undone = new ArrayList<>();

  private final Map<String, Long> lastVersions = new HashMap<>();

  /** Takes the records' values, in the order of their partitions. */
  public FeedConsumers(List<String> records) {
    records.stream().map(Bodies::parse).forEach(this::consume);
  }

  private void consume(JsonNode record) {
    String account = record.required("accountId").asString();
    lastRecords.put(account, record);

    long version = version(record);
    long last = lastVersions.getOrDefault(account, 0L);
    List<JsonNode> taken = lines.computeIfAbsent(account, unused -> new ArrayList<>());
    if (isCorrection(record) && version < last) {
      taken.stream().filter(line -> version(line) > version).forEach(undone::add);
      taken.removeIf(line -> version(line) > version);
      lastVersions.put(account, version);
    } else if (!isCorrection(record) && version > last) {
      taken.add(record);
      lastVersions.put(account, version);
    }
  }

  public static long version(JsonNode record) {
    return record.required("version").asLong();
  }

  public static boolean isCorrection(JsonNode record) {
    return record.required("kind").asString().equals("correction");
  }

  /** Whether the account exists in the state that the record holds. */
  public static boolean exists(JsonNode record) {
    return isCorrection(record)
        ? record.required("exists").asBoolean()
        : !record.required("kind").asString().equals("delete");
  }
}
