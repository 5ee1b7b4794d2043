package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.balanceservice.ledger.Write.Identity;
import org.balanceservice.ledger.Write.Scene;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** Every {@link Write} against every header and every promise. */
interface EveryWriteContract extends OnALedger {
  String KEY = "Idempotency-Key";
  String A_DATE = "Fri, 01 Jan 2027 00:00:00 GMT";

  @Test
  default void everyWriteEndpointIsInTheTable() {
    var context = ledger().instances().get(0).context();
    var mapping = (RequestMappingHandlerMapping) context.getBean("requestMappingHandlerMapping");
    List<String> served = new ArrayList<>();
    for (var route : mapping.getHandlerMethods().keySet()) {
      var methods = route.getMethodsCondition().getMethods();
      assertThat(methods).as("the methods of %s", route).isNotEmpty();
      methods.forEach(
          method -> route.getPatternValues().forEach(p -> served.add(method + " " + p)));
    }

    Set<String> listed = new HashSet<>(Write.WITHOUT_HEADERS);
    Stream.of(Write.values()).forEach(write -> listed.add(write.endpoint));
    assertThat(served)
        .filteredOn(endpoint -> !endpoint.startsWith("GET "))
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  @ParameterizedTest
  @EnumSource
  default void copiesOfAWriteCountOnceAndGetTheFirstAnswer(Write write) {
    Scene scene = scene();
    List<Answer> copies = race(4, (api, n) -> write.send(api.with(KEY, "k"), scene));

    assertThat(copies).filteredOn(copy -> copy.header("Idempotent-Replayed") == null).hasSize(1);
    assertThat(copies).allMatch(copy -> copy.status() < 300);
    assertThat(copies.stream().map(Answer::body).distinct()).hasSize(1);
    for (String account : write.changedAccounts(scene)) {
      assertThat(fields(changes(account, ""), "idempotencyKey", "actor"))
          .startsWith("k ops")
          .containsOnlyOnce("k ops");
    }
  }

  @ParameterizedTest
  @EnumSource
  default void aRequestThatDiffersInAFieldOrItsCallerIsNoReplay(Write write) {
    Scene scene = scene();
    Api keyed = api().with(KEY, "k");
    Answer first = succeeds(write.send(keyed, scene));

    for (String body : write.otherBodies) {
      isRefused(scene, write.identity.taken, () -> write.send(keyed, scene, "", body));
    }
    isRefused(
        scene, write.identity.taken, () -> write.send(ledger().as("desk").with(KEY, "k"), scene));
    assertReplays(write.send(other().with(KEY, "\"k\""), scene), first);
  }

  @ParameterizedTest
  @EnumSource
  default void underAnotherKeyOnlyATransferOrHoldIsAReplay(Write write) {
    Scene scene = scene();
    Answer first = succeeds(write.send(api().with(KEY, "k"), scene));

    for (Api again : List.of(other().with(KEY, "another"), other())) {
      Answer answer = write.send(again, scene);
      switch (write.identity) {
        case KEY -> assertThat(answer.header("Idempotent-Replayed")).isNull();
        case OWN_ID -> assertReplays(answer, first);
        case ENDING -> refused(answer, Problem.HOLD_ENDED);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CAPTURE", "VOID"})
  default void anEndingWithNoKeyIsRepeatedOnlyWithNone(Write write) {
    Scene scene = scene();
    Answer first = succeeds(write.send(api(), scene));

    assertReplays(write.send(other(), scene), first);
    isRefused(scene, Problem.HOLD_ENDED, () -> write.send(other().with(KEY, "k"), scene));
  }

  @ParameterizedTest
  @EnumSource
  default void aKeyBelongsToEachAccountThatTheWriteChanges(Write write) {
    Scene scene = scene();
    for (String account : write.changedAccounts(scene)) {
      Api taken = api().with(KEY, "taken on " + account);
      succeeds(
          taken.send("PUT", "/balance/" + account, "{\"balance\":" + balanceOf(account) + "}"));
      Answer answer =
          isRefused(scene, Problem.IDEMPOTENCY_KEY_REUSED, () -> write.send(taken, scene));
      assertThat(field(answer.json(), "accountId")).isEqualTo(account);
    }

    Scene next = scene();
    succeeds(write.send(api().with(KEY, "k"), next));
    for (String account : write.changedAccounts(next)) {
      isRefused(next, Problem.IDEMPOTENCY_KEY_REUSED, () -> other().adjust(account, "1", "k"));
    }
    other().adjust(open("0"), "1", "k").expect(200);
  }

  @ParameterizedTest
  @EnumSource(names = {"TRANSFER", "DRAW", "REVERSE", "REVERSE_A_PART", "HOLD"})
  default void ofSeveralIdsUnderOneKeyOnlyOneIsApplied(Write write) {
    Scene scene = scene();
    List<Answer> answers =
        race(
            4,
            (api, n) ->
                write.send(
                    api.with(KEY, "k"),
                    new Scene(
                        scene.payer(), scene.payee(), "", scene.held(), scene.paid(), newId())));

    assertThat(answers).extracting(Answer::status).containsExactlyInAnyOrder(201, 422, 422, 422);
    assertThat(changes(scene.payer(), "")).hasSize(4);
  }

  @ParameterizedTest
  @EnumSource
  default void aConditionIsAppliedOrRefused(Write write) {
    Scene scene = scene();
    api().put(scene.fresh(), "0").expect(201);
    Api keyed = api().with(KEY, "k");
    Problem expected =
        write.identity == Identity.KEY ? Problem.PRECONDITION_FAILED : Problem.INVALID_HEADER;

    isRefused(scene, expected, () -> write.send(keyed.with("If-Match", "\"999\""), scene));
    isRefused(scene, expected, () -> write.send(keyed.with("If-None-Match", "*"), scene));
    Api dated = keyed.with("If-Unmodified-Since", A_DATE);
    isRefused(scene, Problem.INVALID_HEADER, () -> write.send(dated, scene));
  }

  @ParameterizedTest
  @EnumSource
  default void nothingIsIgnoredAndARefusalUsesNoKeyUp(Write write) {
    Scene scene = scene();
    Api keyed = api().with(KEY, "k");
    String surprise = write.body.equals("{}") ? "{'x':1}" : "{'x':1," + write.body.substring(1);

    isRefused(scene, Problem.INVALID_PARAMETER, () -> write.send(keyed, scene, "?x=1", write.body));
    isRefused(scene, Problem.UNKNOWN_FIELD, () -> write.send(keyed, scene, "", surprise));
    isRefused(
        scene, Problem.INVALID_HEADER, () -> write.send(api().with(KEY, "k".repeat(256)), scene));
    isRefused(
        scene,
        Problem.INSUFFICIENT_SCOPE,
        () -> write.send(ledger().as("clerk").with(KEY, "k"), scene));
    assertThat(succeeds(write.send(keyed, scene)).header("Idempotent-Replayed")).isNull();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"SET", "PATCH", "DELETE"})
  default void anOperationOfABatchAndItsOwnRequestRepeatEachOther(Write write) {
    Scene scene = scene();
    String operation = write.operation(scene, write.body, "k");
    int status = succeeds(write.send(api().with(KEY, "k"), scene)).status();
    assertThat(outcomes(batch(other(), operation))).containsExactly(status + " replayed");
    String taken = "422 " + write.identity.taken.code();
    for (String body : write.otherBodies) {
      assertThat(outcomes(batch(other(), write.operation(scene, body, "k"))))
          .containsExactly(taken);
    }
    assertThat(outcomes(batch(ledger().as("shop"), operation))).containsExactly(taken);

    Scene next = scene();
    String first = write.operation(next, write.body, "k");
    assertThat(outcomes(batch(other(), first, first)))
        .containsExactly("" + status, status + " replayed");
    assertThat(write.send(api().with(KEY, "k"), next).expect(status).header("Idempotent-Replayed"))
        .isEqualTo("true");
  }

  @Test
  default void batchesMetadataAndAdministrationRefuseKeysAndConditions() {
    var headers =
        Map.of(KEY, "k", "If-Match", "*", "If-None-Match", "*", "If-Unmodified-Since", A_DATE);
    for (String endpoint : Write.WITHOUT_HEADERS) {
      String[] methodAndPath = endpoint.replaceAll("\\{\\w+}", "PTS").split(" ", 2);
      headers.forEach(
          (name, value) -> {
            Answer answer = api().with(name, value).send(methodAndPath[0], methodAndPath[1]);
            assertThat(refused(answer, Problem.INVALID_HEADER)).as(endpoint).contains(name);
          });
    }
  }

  @Test
  default void aRefusalNamesItsAccountItsLegAndWhatIsAvailable() {
    Scene scene = scene();
    String payer = scene.payer();
    String first = leg(scene.payee(), scene.empty(), "1");
    String frozen = open("1");
    patch(frozen, "{'frozen':true}").expect(200);

    assertFacts(api().adjust(payer, "-41", "k"), "insufficient_funds " + payer + " - 40.00");
    assertFacts(hold(api(), newId(), payer, "41"), "insufficient_funds " + payer + " - 40.00");
    assertFacts(
        transfer(api(), newId(), first, leg(payer, scene.payee(), "41")),
        "insufficient_funds " + payer + " 2 40.00");
    assertFacts(
        transfer(api(), newId(), first, leg(payer, "nobody", "1")), "account_not_found nobody 2 -");
    assertFacts(
        transfer(api(), newId(), leg(payer, frozen, "1")), "account_frozen " + frozen + " 1 -");
    assertFacts(
        transfer(api(), newId(), first, leg(payer, payer, "1")), "same_account " + payer + " 2 -");
    assertFacts(transfer(api(), newId(), first, leg(payer, frozen, "0")), "zero_amount - 2 -");
    assertFacts(transfer(api(), newId(), first, leg(payer, frozen, "1,5")), "invalid_amount - 2 -");
    assertFacts(transfer(api(), newId(), first, leg(payer, "-1", "1")), "invalid_account_id - 2 -");
    assertFacts(transfer(api(), newId(), first, "{'from':'a'}"), "invalid_body - 2 -");
    assertFacts(capture(scene.held(), "{'to':'%s'}", frozen), "account_frozen " + frozen + " - -");
    assertFacts(api().delete(payer), "open_holds " + payer + " - -");
    assertFacts(api().get("nobody"), "account_not_found nobody - -");
  }

  private static void assertFacts(Answer answer, String expected) {
    assertThat(
            Stream.of("code", "accountId", "leg", "available")
                .map(name -> answer.json().path(name).asString("-")))
        .containsExactly(expected.split(" "));
  }

  private Scene scene() {
    String payer = open("80");
    String payee = open("120");
    String paid = newId();
    transfer(api(), paid, leg(payee, payer, "20")).expect(201);
    return new Scene(payer, payee, open("0"), hold(payer, "60"), paid, newId());
  }

  private String balanceOf(String account) {
    return api().get(account).json().path("balance").asString("0");
  }

  private static Answer succeeds(Answer answer) {
    assertThat(answer.status()).as(answer.body()).isLessThan(300);
    return answer;
  }

  /** Checks too that no account of the scene has changed. */
  private Answer isRefused(Scene scene, Problem problem, Supplier<Answer> request) {
    Supplier<String> accounts =
        () -> other().batch(scene.payer(), scene.payee(), scene.empty(), scene.fresh()).body();
    String before = accounts.get();
    Answer answer = request.get();
    refused(answer, problem);
    assertThat(accounts.get()).isEqualTo(before);
    return answer;
  }
}
