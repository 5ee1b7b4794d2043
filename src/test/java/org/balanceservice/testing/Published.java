package org.balanceservice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.checker.FeedConsumers.version;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.balanceservice.checker.FeedConsumers;
import org.springframework.jdbc.core.JdbcTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The feed as a consumer sees it. */
public record Published(KafkaBroker kafka, String topic) {
  public static Published on(KafkaBroker kafka, String namespace) {
    return new Published(kafka, namespace + ".changes");
  }

  /** Saves a test the ten seconds for which a dead or frozen publisher keeps the others out. */
  public static void endTheTurn(TestDatabase database) {
    database.sql().update("update log_reader set held_until = now() where name = 'feed'");
  }

  public FeedConsumers consumers(IsolationLevel isolation) {
    return new FeedConsumers(
        kafka.records(topic, isolation).stream().map(ConsumerRecord::value).toList());
  }

  /** Each account's latest version. Fails if any version came before its predecessor. */
  public Map<String, Long> versions() {
    Map<String, Long> latest = new HashMap<>();
    consumers(IsolationLevel.READ_UNCOMMITTED)
        .lines
        .forEach(
            (account, lines) -> {
              for (JsonNode line : lines) {
                assertThat(version(line))
                    .as("the next version of %s", account)
                    .isEqualTo(latest.merge(account, 1L, Long::sum));
              }
            });
    return latest;
  }

  /** Every record of an account, repeats and corrections too. */
  public List<JsonNode> records(String account) {
    return kafka.records(topic).stream()
        .filter(record -> record.key().equals(account))
        .map(record -> JsonMapper.shared().readTree(record.value()))
        .toList();
  }

  public List<String> balances(String account) {
    return records(account).stream().map(record -> record.required("balance").asString()).toList();
  }

  /** Waits until these accounts have come to these versions. */
  public void await(Map<String, Long> versions) {
    patiently().until(() -> versions().entrySet().containsAll(versions.entrySet()));
  }

  /** Waits until both of the manual's consumers agree with the database, at either isolation. */
  public void awaitAllOf(TestDatabase database) {
    awaitAllOf(database.sql());
  }

  public void awaitAllOf(JdbcTemplate sql) {
    Map<String, List<String>> history = new HashMap<>();
    sql.query(
        "select account_id, version, balance, kind <> 'delete' from account_history order by account_id, version",
        row -> {
          history
              .computeIfAbsent(row.getString(1), id -> new ArrayList<>())
              .add(state(row.getLong(2), row.getString(3), row.getBoolean(4)));
        });
    for (IsolationLevel isolation : IsolationLevel.values()) {
      patiently().until(() -> differences(history, consumers(isolation)), List::isEmpty);
    }
  }

  private static List<String> differences(Map<String, List<String>> history, FeedConsumers feed) {
    List<String> differences = new ArrayList<>();
    history.keySet().stream()
        .filter(account -> !feed.lastRecords.containsKey(account))
        .forEach(account -> differences.add(account + " has no record"));
    feed.lastRecords.forEach(
        (account, last) -> {
          List<String> stored = history.getOrDefault(account, List.of());
          List<String> taken = feed.lines.get(account).stream().map(Published::state).toList();
          if (!taken.equals(stored)) {
            differences.add("%s: took %s of %s".formatted(account, taken, stored));
          }
          if (!state(last).equals(stored.isEmpty() ? "0 0 false" : stored.get(stored.size() - 1))) {
            differences.add("%s: ends at %s after %s".formatted(account, state(last), stored));
          }
        });
    return differences.stream().limit(5).toList();
  }

  private static String state(JsonNode record) {
    return state(
        version(record), record.required("balance").asString(), FeedConsumers.exists(record));
  }

  /** H2 stores every balance with 18 decimals. */
  private static String state(long version, String balance, boolean exists) {
    return "%d %s %s"
        .formatted(version, new BigDecimal(balance).stripTrailingZeros().toPlainString(), exists);
  }

  private static ConditionFactory patiently() {
    return Awaitility.await().pollInSameThread().atMost(Duration.ofMinutes(1));
  }
}
