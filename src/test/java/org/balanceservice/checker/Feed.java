package org.balanceservice.checker;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Holds the {@linkplain FeedConsumers manual's consumers} of the change feed to the database. */
public final class Feed {
  private record State(long version, boolean exists, long cents, long heldCents) {
    static final State NEVER_OPENED = new State(0, false, 0, 0);

    static State of(Line line) {
      return new State(line.version(), line.exists(), line.cents(), line.heldCents());
    }

    static State of(JsonNode record) {
      return new State(
          FeedConsumers.version(record),
          FeedConsumers.exists(record),
          centsIn(record, "balance"),
          centsIn(record, "held"));
    }
  }

  /** Its time tells a line from one that another server gave the same version. */
  private record Change(String account, State state, Instant time) {
    static Change of(Line line) {
      return new Change(line.account(), State.of(line), line.time());
    }

    static Change of(JsonNode record) {
      return new Change(
          record.required("accountId").asString(),
          State.of(record),
          Instant.parse(record.required("time").asString()));
    }
  }

  private final Set<Change> everHeld;
  private final Set<String> accounts;
  private final Map<String, List<Change>> histories;

  /** From what each server of a run held in the end, oldest first. */
  public Feed(List<Stored> servers) {
    everHeld = servers.stream().flatMap(s -> s.lines().stream()).map(Change::of).collect(toSet());
    accounts = everHeld.stream().map(Change::account).collect(toSet());
    histories =
        servers.get(servers.size() - 1).lines().stream()
            .sorted(comparingLong(Line::version))
            .map(Change::of)
            .collect(groupingBy(Change::account));
  }

  /**
   * The first few faults of a topic with these values. One that is late has faults too, so ask
   * again until the feed has had its time.
   */
  public List<String> faults(List<String> records) {
    List<String> faults = new ArrayList<>();
    for (String json : records) {
      JsonNode record = Bodies.parse(json);
      Change change = Change.of(record);
      if (accounts.contains(change.account)
          && !FeedConsumers.isCorrection(record)
          && !everHeld.contains(change)) {
        faults.add("no server held " + json);
      }
    }
    var consumers = new FeedConsumers(records);
    for (JsonNode record : consumers.undone) {
      Change change = Change.of(record);
      if (history(change.account).contains(change)) {
        faults.add("a correction undid a line that was not lost: " + record);
      }
    }
    for (String account : accounts) {
      checkLines(account, consumers.lines.getOrDefault(account, List.of()), faults);
      checkLastRecord(account, consumers.lastRecords.get(account), faults);
    }
    return faults.stream().limit(5).toList();
  }

  private void checkLines(String account, List<JsonNode> taken, List<String> faults) {
    List<Change> history = history(account);
    long sum = 0;
    for (int i = 0; i < taken.size(); i++) {
      JsonNode record = taken.get(i);
      Change change = Change.of(record);
      sum += centsIn(record, "amount");
      if (i >= history.size() || !history.get(i).equals(change)) {
        faults.add(
            (history.contains(change) ? "a line was dropped before " : "a lost line was kept: ")
                + record);
        return;
      } else if (sum != change.state.cents) {
        faults.add("the amounts don't add up to the balance in " + record);
        return;
      }
    }
    if (taken.size() < history.size()) {
      faults.add("a line has not come: " + history.get(taken.size()));
    }
  }

  private void checkLastRecord(String account, JsonNode record, List<String> faults) {
    List<Change> history = history(account);
    State stored = history.isEmpty() ? State.NEVER_OPENED : history.get(history.size() - 1).state;
    if (!stored.equals(record == null ? State.NEVER_OPENED : State.of(record))) {
      faults.add("the last record of %s is not %s: %s".formatted(account, stored, record));
    }
  }

  private List<Change> history(String account) {
    return histories.getOrDefault(account, List.of());
  }

  private static long centsIn(JsonNode record, String field) {
    return Bodies.cents(record.required(field).asString());
  }
}
