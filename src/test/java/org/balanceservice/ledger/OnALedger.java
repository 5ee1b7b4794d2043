package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;

import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Unchecked;
import tools.jackson.databind.JsonNode;

/** The steps that the ledger's tests share. In a body, single quotes stand for double ones. */
interface OnALedger {
  Ledger ledger();

  default Api api() {
    return ledger().instance(0);
  }

  /** The other instance, where there is one. */
  default Api other() {
    return ledger().instance(1);
  }

  default Answer get(String path) {
    return other().send("GET", path);
  }

  @SuppressWarnings("AnnotateFormatMethod") // Some bodies come from a list of cases.
  default Answer send(String method, String path, String body, Object... values) {
    return api().send(method, path, json(body.formatted(values)));
  }

  default String open(String balance) {
    return open(balance, "CNY");
  }

  default String open(String balance, String currency) {
    String id = newId();
    send("PUT", "/balance/" + id, "{'balance':'%s','currency':'%s'}", balance, currency)
        .expect(201);
    return id;
  }

  default Answer patch(String id, String body) {
    return api().send("PATCH", "/balance/" + id, json(body));
  }

  default String leg(String from, String to, String amount) {
    return "{'from':'%s','to':'%s','amount':'%s'}".formatted(from, to, amount);
  }

  default Answer transfer(Api api, String id, String... legs) {
    return api.send("PUT", "/transfers/" + id, json("{'legs':[" + String.join(",", legs) + "]}"));
  }

  default String draw(String hold, String to, String amount) {
    return "{'hold':'%s','to':'%s','amount':'%s'}".formatted(hold, to, amount);
  }

  /** With no legs, all that remains. */
  default Answer reverse(Api api, String id, String original, String... legs) {
    String part = legs.length == 0 ? "" : ",'legs':[" + String.join(",", legs) + "]";
    return api.send(
        "PUT", "/transfers/" + id, json("{'reverses':'%s'%s}".formatted(original, part)));
  }

  /** Makes a transfer and returns its id. */
  default String pay(String... legs) {
    String id = newId();
    transfer(api(), id, legs).expect(201);
    return id;
  }

  default Answer hold(Api api, String id, String account, String amount) {
    return api.send(
        "PUT", "/holds/" + id, json("{'accountId':'%s','amount':'%s'}".formatted(account, amount)));
  }

  /** Places a hold and returns its id. */
  default String hold(String account, String amount) {
    String id = newId();
    hold(api(), id, account, amount).expect(201);
    return id;
  }

  default Answer holdFor(int seconds, String id, String account, String amount) {
    return send(
            "PUT",
            "/holds/" + id,
            "{'accountId':'%s','amount':'%s','expiresInSeconds':%d}",
            account,
            amount,
            seconds)
        .expect(201);
  }

  default Answer capture(String hold, String body, Object... values) {
    return send("POST", "/holds/" + hold + "/capture", body, values);
  }

  default Answer release(String hold) {
    return api().send("POST", "/holds/" + hold + "/void");
  }

  default String payment(String id, String from, String to, String amount) {
    return "{'transfer':{'transferId':'%s','legs':[%s]}}".formatted(id, leg(from, to, amount));
  }

  default Answer batch(Api api, String... operations) {
    return api.send(
        "POST", "/batch", json("{'operations':[" + String.join(",", operations) + "]}"));
  }

  default Answer atomically(Api api, String... operations) {
    return api.send(
        "POST",
        "/batch",
        json("{'atomic':true,'operations':[" + String.join(",", operations) + "]}"));
  }

  /** Such as {@code 201}, {@code 200 replayed} and {@code 422 hold_ended}. */
  default List<String> outcomes(Answer batch) {
    return items(batch, "results").stream()
        .map(
            result ->
                (field(result, "status")
                        + " "
                        + (result.has("replayed") ? "replayed" : result.path("code").asString("")))
                    .strip())
        .toList();
  }

  /** Such as {@code 100.00 held 30.00 v2}. */
  default String state(String id) {
    JsonNode account = other().get(id).expect(200).json();
    return "%s held %s v%s"
        .formatted(field(account, "balance"), field(account, "held"), field(account, "version"));
  }

  default List<JsonNode> changes(String id, String query) {
    return items(get("/balance/" + id + "/history" + query), "changes");
  }

  default List<JsonNode> items(Answer answer, String list) {
    return answer.expect(200).json().required(list).valueStream().toList();
  }

  /** The fields of each item, joined by spaces. */
  default List<String> fields(List<JsonNode> items, String... names) {
    return items.stream().map(item -> field(item, names)).toList();
  }

  /** The fields joined by spaces, with a dash for null. */
  default String field(JsonNode item, String... names) {
    return Stream.of(names)
        .map(item::required)
        .map(value -> value.isNull() ? "-" : value.asString())
        .collect(Collectors.joining(" "));
  }

  default List<JsonNode> audit() {
    return items(api().send("POST", "/admin/audit"), "faults");
  }

  default void assertReplays(Answer repeat, Answer first) {
    assertThat(repeat.expect(first.status()).body()).isEqualTo(first.body());
    assertThat(first.header("Idempotent-Replayed")).isNull();
    assertThat(repeat.header("Idempotent-Replayed")).isEqualTo("true");
  }

  /** Sends the requests at once, spread over the instances, and each again after a 503. */
  default List<Answer> race(int count, BiFunction<Api, Integer, Answer> request) {
    return Waits.atOnce(
        count,
        n -> {
          Answer answer = request.apply(ledger().instance(n), n);
          for (int tries = 0; answer.status() == 503 && tries < 20; tries++) {
            Unchecked.sleep(Duration.ofMillis(200));
            answer = request.apply(ledger().instance(n), n);
          }
          return answer;
        });
  }
}
