package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The metadata of accounts and transfers. */
interface MetadataContract extends OnALedger {
  @Test
  default void itComesWithItsOwnerIsInNoOtherAnswerAndStaysErasedThroughAReplay() {
    String account = newId();
    String shop = open("5");
    String email = newId() + "@example.com";
    String field = "'metadata':{'email':'" + email + "'}";
    Api keyed = api().with("Idempotency-Key", "k");
    String opening = json("{'accountId':'%s',%s}".formatted(account, field));
    String payment = "{'legs':[%s],%s}".formatted(leg(shop, account, "1"), field);
    Answer opened = keyed.send("POST", "/balance", opening).expect(201);
    Answer paid = send("PUT", "/transfers/" + account, payment).expect(201);

    for (String path : paths(account)) {
      assertThat(get(path).body()).isEqualTo(json("{'email':'" + email + "'}"));
      assertThat(get(path.replace("/metadata", "")).expect(200).body()).doesNotContain(email);
      assertThat(send("PUT", path, "{}").expect(200).body()).isEqualTo("{}");
    }
    assertReplays(keyed.send("POST", "/balance", opening), opened);
    api().send("POST", "/balance", opening).expect(200);
    assertReplays(send("PUT", "/transfers/" + account, payment.replace(email, "other")), paid);

    assertThat(paths(account)).allMatch(path -> get(path).body().equals("{}"));
    assertThat(api().history(account).body()).doesNotContain(email);
    assertThat(state(account)).isEqualTo("1.00 held 0.00 v2");
    assertThat(items(get("/accounts?metadata=email:" + email), "balances")).isEmpty();
    assertThat(items(get("/transfers?metadata=email:" + email), "transfers")).isEmpty();
  }

  @Test
  default void theLargestMapIsKeptAsItWasSentAndAnyLargerIsRefused() {
    String id = open("1");
    transfer(api(), id, leg(id, open("0"), "1")).expect(201);
    Random random = new Random(1);
    IntFunction<String> text =
        length -> new String(random.ints(length, 0x20000, 0x2A000).toArray(), 0, length);
    Map<String, String> largest = new HashMap<>(Map.of("a b", "", "x", "<b>'\"\\:\t\n=1"));
    while (largest.size() < 20) {
      largest.put(text.apply(40), text.apply(500));
    }
    String body = JsonMapper.shared().writeValueAsString(largest);

    for (String path : paths(id)) {
      api().send("PUT", path, body).expect(200);
      for (String bad :
          List.of(
              body.replaceFirst("\\{", "{\"more\":\"\","),
              json("{'" + "k".repeat(41) + "':''}"),
              json("{'k':'" + "v".repeat(501) + "'}"),
              json("{'a:b':'c'}"),
              json("{'':'c'}"),
              json("{'k':null}"),
              json("{'k':7}"),
              json("{'k':'\\u0000'}"),
              json("{'k':'\\ud800'}"),
              "[]",
              "null")) {
        refused(api().send("PUT", path, bad), Problem.INVALID_BODY);
      }
      refused(ledger().as("clerk").send("PUT", path, "{}"), Problem.INSUFFICIENT_SCOPE);
      refused(send("PUT", path + "?x=1", "{}"), Problem.INVALID_PARAMETER);
      assertThat(ledger().as("clerk").send("GET", path).json())
          .isEqualTo(JsonMapper.shared().readTree(body));
    }
  }

  @Test
  default void anOwnerThatIsRefusedOrDeletedLeavesNone() {
    String id = newId();
    String opening = "{'open':{'accountId':'%s','metadata':{'k':'%1$s'}}}".formatted(id);
    String overdraft =
        "{'transfer':{'transferId':'%s','legs':[%s],'metadata':{'k':'%1$s'}}}"
            .formatted(id, leg(id, open("0"), "1"));

    atomically(api(), opening, overdraft).expect(422);
    refused(get(paths(id).get(0)), Problem.ACCOUNT_NOT_FOUND);
    refused(send("PUT", paths(id).get(0), "{}"), Problem.ACCOUNT_NOT_FOUND);
    assertThat(outcomes(batch(api(), opening, overdraft, opening.replace("'k'", "'a:b'"))))
        .containsExactly("201", "422 insufficient_funds", "400 invalid_body");
    refused(get(paths(id).get(1)), Problem.TRANSFER_NOT_FOUND);
    refused(send("PUT", paths(id).get(1), "{}"), Problem.TRANSFER_NOT_FOUND);
    assertThat(get(paths(id).get(0)).body()).contains(id);

    api().delete(id).expect(204);
    assertThat(rowsOf(id)).isZero();
    api().put(id, "0").expect(201);
    assertThat(get(paths(id).get(0)).body()).isEqualTo("{}");
  }

  @Test
  default void ofRequestsThatRaceOneWinsWhole() {
    String id = open("1");
    transfer(api(), id, leg(id, open("0"), "1")).expect(201);

    for (String path : paths(id)) {
      List<Answer> answers =
          race(8, (api, n) -> api.send("PUT", path, json("{'k%d':'','same':'%1$d'}".formatted(n))));

      assertThat(answers).extracting(Answer::status).containsOnly(200);
      assertThat(answers).extracting(Answer::body).contains(get(path).body());
    }
  }

  @RepeatedTest(5)
  default void noneOutlastsADeletionThatRacesIt() {
    String id = open("0");

    List<Answer> answers =
        race(
            6,
            (api, n) ->
                n == 3 ? api.delete(id) : api.send("PUT", paths(id).get(0), json("{'k':'v'}")));

    assertThat(answers).extracting(Answer::status).contains(204).isSubsetOf(200, 204, 404);
    assertThat(rowsOf(id)).isZero();
  }

  @Test
  default void accountsAreListedByIt() {
    String tenant = newId();
    for (String name : List.of("c", "a", "b", "x:d")) {
      send(
              "POST",
              "/balance",
              "{'accountId':'%s','metadata':{'plan':'%s:1'}}",
              tenant + name,
              tenant)
          .expect(201);
    }
    send("PUT", paths(tenant + "b").get(0), "{'other':'%s:1'}", tenant).expect(200);
    String search = "/accounts?metadata=plan:" + tenant + ":1";

    Answer first = get(search + "&limit=2");
    Answer second = get(search + "&limit=2&after=" + field(first.json(), "next"));

    assertThat(fields(items(first, "balances"), "accountId"))
        .containsExactly(tenant + "a", tenant + "c");
    assertThat(fields(items(second, "balances"), "accountId")).containsExactly(tenant + "x:d");
    assertThat(second.json().has("next")).isFalse();
    assertThat(items(get(search + "&prefix=" + tenant + "x"), "balances")).hasSize(1);
    for (String bad : List.of("plan", ":v", "", "k:%00")) {
      refused(get("/accounts?metadata=" + bad), Problem.INVALID_PARAMETER);
    }
  }

  /** Of the account and of the transfer with this id. */
  private static List<String> paths(String id) {
    return List.of("/balance/" + id + "/metadata", "/transfers/" + id + "/metadata");
  }

  private int rowsOf(String id) {
    return ledger()
        .sql()
        .queryForObject(
            "select count(*) from ledger_metadata where owner_id = ?", Integer.class, id);
  }
}
