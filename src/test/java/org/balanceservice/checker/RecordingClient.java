package org.balanceservice.checker;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.balanceservice.checker.History.Call;
import org.balanceservice.checker.KeepAliveConnection.Reply;
import org.balanceservice.testing.Unchecked;
import tools.jackson.databind.JsonNode;

/** One thread's calls to one instance, each counted and entered in the history. */
final class RecordingClient implements AutoCloseable {
  /**
   * A request as it is sent.
   *
   * @param headers each ends in CRLF
   * @param receipt what the body of a success says of accounts
   */
  record Message(
      Request request,
      String method,
      String path,
      String headers,
      String json,
      Function<String, List<Seen>> receipt) {}

  /** An answer to a write: applied or refused, and what it said of accounts. */
  record Outcome(boolean applied, List<Seen> seen) {}

  private static final Duration PAUSE_WHEN_UNREACHABLE = Duration.ofMillis(50);

  private final KeepAliveConnection connection;
  private final Traffic traffic;
  private final History history;

  RecordingClient(KeepAliveConnection connection, Traffic traffic, History history) {
    this.connection = connection;
    this.traffic = traffic;
    this.history = history;
  }

  /** Reads each by a request of its own, all sent at once. True if one was answered. */
  boolean get(List<String> ids) {
    List<Call> calls = ids.stream().map(id -> history.begin(List.of(id))).toList();
    long start = System.nanoTime();
    List<Reply> replies = connection.getPipelined(ids.stream().map("/balance/"::concat).toList());
    boolean answered = false;
    for (int i = 0; i < replies.size(); i++) {
      Reply reply = replies.get(i);
      boolean found = reply.status() == 200;
      if (found || reply.status() == 404) {
        String id = ids.get(i);
        calls.get(i).saw(List.of(found ? Bodies.account(id, reply.body()) : Seen.absence(id)));
        answered = true;
      }
      count(traffic.reads(), reply, found || reply.status() == 404, start);
    }
    return answered;
  }

  Optional<List<Seen>> batch(List<String> ids) {
    String path = "/balance?ids=" + String.join(",", ids);
    return read(traffic.batches(), path, ids, json -> Bodies.balances(ids, json));
  }

  /** The ids must be all that have this prefix. */
  Optional<List<Seen>> list(String prefix, List<String> ids) {
    String path = "/accounts?prefix=" + prefix;
    return read(traffic.reports(), path, ids, json -> Bodies.balances(ids, json));
  }

  Optional<List<Seen>> history(String id) {
    String path = "/balance/" + id + "/history?limit=1";
    return read(traffic.reports(), path, List.of(id), j -> List.of(Bodies.newestChange(id, j)));
  }

  Optional<List<Seen>> export(List<String> ids) {
    return read(traffic.reports(), "/admin/export", ids, csv -> Bodies.export(ids, csv));
  }

  private Optional<List<Seen>> read(
      Tally tally, String path, List<String> ids, Function<String, List<Seen>> reader) {
    Call call = history.begin(ids);
    long start = System.nanoTime();
    Reply reply = connection.get(path);
    var seen = Optional.of(reply).filter(r -> r.status() == 200).map(Reply::body).map(reader);
    seen.ifPresent(call::saw);
    count(tally, reply, seen.isPresent(), start);
    return seen;
  }

  /** One attempt. Empty after a 5xx or no answer, when the write may have committed. */
  Optional<Outcome> write(Message message) {
    Request request = message.request();
    Call call = history.attempt(request);
    long start = System.nanoTime();
    Reply reply =
        connection.send(message.method(), message.path(), message.headers(), message.json());
    Outcome outcome = null;
    if (reply.status() / 100 == 2) {
      outcome = new Outcome(true, message.receipt().apply(reply.body()));
      call.acknowledged(request.cause, outcome.seen());
    } else if (reply.status() / 100 == 4) {
      outcome = new Outcome(false, Bodies.refusal(request.accounts(), reply.body()));
      call.refused(request, outcome.seen());
    }
    count(traffic.writes(), reply, outcome != null, start);
    return Optional.ofNullable(outcome);
  }

  /** One attempt at a batch: whether all of it was applied, or empty if some of it is in doubt. */
  Optional<Boolean> write(List<Message> messages, boolean atomic) {
    List<Call> calls = messages.stream().map(m -> history.attempt(m.request())).toList();
    String operations =
        messages.stream()
            .map(m -> Bodies.operation(m.path(), m.json()))
            .collect(Collectors.joining(","));
    long start = System.nanoTime();
    Reply reply =
        connection.send(
            "POST",
            "/batch",
            "",
            "{\"atomic\":%b,\"operations\":[%s]}".formatted(atomic, operations));
    boolean answered = reply.status() == 200 || (atomic && reply.status() == 422);
    count(traffic.writes(), reply, answered, start);
    if (!answered) {
      return Optional.empty();
    }
    Set<Integer> classes = new HashSet<>();
    JsonNode body = Bodies.parse(reply.body());
    for (int i = 0; i < calls.size(); i++) {
      Request request = messages.get(i).request();
      JsonNode result = reply.status() == 200 ? body.required("results").required(i) : body;
      int status = result.required("status").asInt();
      classes.add(status / 100);
      if (status / 100 == 2) {
        calls.get(i).acknowledged(request.cause, List.of());
      } else if (status / 100 == 4) {
        // An atomic batch's refusal tells of a state that was undone.
        List<Seen> seen = Bodies.refusal(request.accounts(), result.toString());
        calls.get(i).refused(request, atomic ? List.of() : seen);
      } else if (status != 503) {
        throw new AssertionError("An unexpected result: " + result);
      }
    }
    return classes.contains(5) ? Optional.empty() : Optional.of(!classes.contains(4));
  }

  private static void count(Tally tally, Reply reply, boolean success, long start) {
    tally.count(reply.status(), success, System.nanoTime() - start);
    if (reply.status() == Tally.NO_ANSWER) {
      Unchecked.sleep(PAUSE_WHEN_UNREACHABLE);
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
