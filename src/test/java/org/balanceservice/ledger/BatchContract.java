package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Many operations in one request. {@link EveryWriteContract} has their idempotency. */
interface BatchContract extends OnALedger {
  @Test
  default void operationsAreAppliedInOrderAndEachFailsAlone() {
    String payer = open("10");
    String shop = newId();
    String hold = newId();
    Answer answer =
        batch(
            api(),
            payment(newId(), payer, shop, "1"),
            "{'open':{'accountId':'%s'}}".formatted(shop),
            "{'open':{'accountId':'%s'}}".formatted(shop),
            "{'hold':{'holdId':'%s','accountId':'%s','amount':6}}".formatted(hold, payer),
            payment(newId(), payer, shop, "5"),
            "{'capture':{'holdId':'%s','amount':2,'to':'%s'}}".formatted(hold, shop),
            "{'void':{'holdId':'%s'}}".formatted(hold),
            payment(newId(), payer, shop, "5"),
            "{'adjustment':{'accountId':'%s','idempotencyKey':'k','amount':-0.02}}"
                .formatted(shop));

    assertThat(outcomes(answer))
        .containsExactly(
            "404 account_not_found",
            "201",
            "200",
            "201",
            "422 insufficient_funds",
            "200",
            "422 hold_ended",
            "201",
            "200");
    assertThat(field(items(answer, "results").get(4), "accountId", "leg", "available"))
        .isEqualTo(payer + " 1 4.00");
    assertThat(List.of(state(payer), state(shop)))
        .containsExactly("3.00 held 0.00 v4", "6.98 held 0.00 v4");
    assertThat(fields(changes(shop, ""), "actor")).containsOnly("ops");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      400 invalid_amount           | {'transfer':{'transferId':'t','legs':[{'from':'a','to':'b','amount':'1,5'}]}}
      422 amount_too_large         | {'hold':{'holdId':'h','accountId':'a','amount':1e999999999}}
      422 amount_too_precise       | {'hold':{'holdId':'h','accountId':'a','amount':0.10000000000000000000001}}
      400 invalid_body             | {'hold':{'holdId':'h','accountId':'a','amount':null}}
      400 invalid_body             | {'hold':{'holdId':7,'accountId':'a','amount':1}}
      400 unknown_field            | {'hold':{'holdId':'h','accountId':'a','amout':1}}
      400 invalid_transfer_id      | {'transfer':{'transferId':'a b','legs':[{'from':'a','to':'b','amount':1}]}}
      400 invalid_account_id       | {'open':{'accountId':''}}
      400 idempotency_key_required | {'adjustment':{'accountId':'a','amount':1}}
      400 invalid_body             | {'adjustment':{'accountId':'a','amount':1,'idempotencyKey':' '}}
      400 unknown_field            | {'delete':{'accountId':'a'}}
      400 invalid_body             | {'open':{'accountId':'a'},'void':{'holdId':'h'}}
      400 invalid_body             | {'void':'h'}
      400 invalid_body             | {}
      400 invalid_body             | null
      400 invalid_body             | [[1],{}]
      """)
  default void aMalformedOperationFailsAloneOrWithItsAtomicBatch(String outcome, String bad) {
    String payer = open("10");
    String payee = open("0");

    Answer refused = atomically(api(), payment(newId(), payer, payee, "1"), bad).expect(422);
    Answer answer =
        batch(api(), payment(newId(), payer, payee, "1"), bad, payment(newId(), payer, payee, "2"));

    assertThat(field(refused.json(), "status", "index", "code"))
        .isEqualTo("422 1" + outcome.substring(3));
    assertThat(outcomes(answer)).containsExactly("201", outcome, "201");
    assertThat(outcomes(batch(api(), bad))).containsExactly(outcome);
    assertThat(state(payee)).isEqualTo("3.00 held 0.00 v3");
  }

  @Test
  default void anAtomicBatchLeavesNoTraceOrIsAppliedOnce() {
    String payer = open("10");
    String shop = newId();
    String hold = newId();
    String earlier = hold(payer, "1");
    String[] operations = {
      "{'open':{'accountId':'%s'}}".formatted(shop),
      "{'hold':{'holdId':'%s','accountId':'%s','amount':4,'idempotencyKey':'k'}}"
          .formatted(hold, payer),
      "{'capture':{'holdId':'%s','to':'%s'}}".formatted(earlier, shop),
      payment(newId(), payer, shop, "3"),
      payment(newId(), payer, shop, "3")
    };

    assertThat(field(atomically(api(), operations).expect(422).json(), "code", "index"))
        .isEqualTo("insufficient_funds 4");
    assertThat(state(payer)).isEqualTo("10.00 held 1.00 v2");
    other().get(shop).expect(404);
    get("/holds/" + hold).expect(404);

    api().adjust(payer, "1", "more").expect(200);
    List<Answer> copies = race(4, (api, n) -> atomically(api, operations));
    assertThat(copies.stream().map(copy -> String.join(",", outcomes(copy))))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    Stream.of("201,201,200,201,201"),
                    Collections.nCopies(
                        3, "200,201 replayed,200 replayed,201 replayed,201 replayed")
                        .stream())
                .toList());
    assertThat(state(payer)).isEqualTo("4.00 held 4.00 v7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"k 1", "\\\"k 1\\\"", " k 1\\t"})
  default void aKeyInAFieldIsSpeltAsInAHeader(String spelling) {
    String id = open("0");
    api().adjust(id, "1", "k 1").expect(200);

    Answer answer =
        batch(
            api(),
            "{'adjustment':{'accountId':'%s','amount':1,'idempotencyKey':'%s'}}"
                .formatted(id, spelling));

    assertThat(outcomes(answer)).containsExactly("200 replayed");
  }

  @Test
  default void aKeyIsKnownToTheEndingOfAHoldThatTheSameBatchPlaces() {
    String payer = open("10");
    String hold = newId();
    api().adjust(payer, "1", "used").expect(200);

    Answer answer =
        batch(
            api(),
            "{'hold':{'holdId':'%s','accountId':'%s','amount':4}}".formatted(hold, payer),
            "{'void':{'holdId':'%s','idempotencyKey':'used'}}".formatted(hold));

    assertThat(outcomes(answer)).containsExactly("201", "422 idempotency_key_reused");
  }

  /** Each payment passes on the one cent that there is, so any other order overdraws. */
  @Test
  default void theLargestBatchKeepsItsOrderCountsOnceAndCostsNoInstanceItsCaches() {
    List<String> ring = List.of(open("0.01"), open("0"), open("0"), open("0"));
    String bystander = open("7");
    Waits.until(() -> other().get(bystander).tier().equals("near"));
    long builds = other().count("/gate/builds");

    for (int round = 0; round < 3; round++) {
      String[] payments =
          IntStream.range(0, 5000)
              .mapToObj(n -> payment(newId(), ring.get(n % 4), ring.get((n + 1) % 4), "0.01"))
              .toArray(String[]::new);
      assertThat(outcomes(round == 1 ? atomically(api(), payments) : batch(api(), payments)))
          .hasSize(5000)
          .containsOnly("201");
      if (round == 0) {
        assertThat(outcomes(batch(other(), payments))).containsOnly("201 replayed");
      }
    }

    assertThat(state(ring.get(0))).isEqualTo("0.01 held 0.00 v7501");
    assertThat(other().get(bystander).tier()).isEqualTo("near");
    assertThat(other().count("/gate/builds")).isEqualTo(builds);
  }

  @Test
  default void batchesThatOpenAndPayTheSameAccountsRaceOnBothInstances() {
    String payer = open("1000");
    String prefix = newId();
    List<Answer> answers =
        race(
            4,
            (api, n) -> {
              List<Integer> order = new ArrayList<>(IntStream.range(0, 200).boxed().toList());
              Collections.shuffle(order, new Random(n));
              String[] operations =
                  order.stream()
                      .flatMap(
                          i ->
                              Stream.of(
                                  "{'open':{'accountId':'%s-%d'}}".formatted(prefix, i),
                                  payment(prefix + "-" + i, payer, prefix + "-" + i, "1")))
                      .toArray(String[]::new);
              return n < 2 ? batch(api, operations) : atomically(api, operations);
            });

    List<String> all = answers.stream().flatMap(answer -> outcomes(answer).stream()).toList();
    assertThat(all).allMatch(outcome -> outcome.startsWith("20") || outcome.startsWith("503"));
    assertThat(all).filteredOn("201"::equals).hasSize(400);
    assertThat(state(payer)).isEqualTo("800.00 held 0.00 v201");
  }

  @Test
  default void whatIsPastALimitOrIsNoBatchChangesNothing() {
    String payer = open("100");
    String payee = open("0");
    String one = payment(newId(), payer, payee, "1");
    String wide =
        "{'transfer':{'transferId':'%s','legs':[%s]}}"
            .formatted(newId(), String.join(",", Collections.nCopies(100, leg(payer, payee, "1"))));

    refused(batch(api(), Collections.nCopies(5001, one).toArray(String[]::new)), Problem.TOO_LARGE);
    refused(
        atomically(api(), Collections.nCopies(101, wide).toArray(String[]::new)),
        Problem.TOO_LARGE);
    refused(batch(api(), one, "[" + "1,".repeat(1_000_000) + "1]"), Problem.TOO_LARGE);
    assertThat(refused(batch(api(), one + " ".repeat(4 << 20)), Problem.TOO_LARGE))
        .contains("4 MiB");
    refused(batch(api()), Problem.INVALID_BODY);
    refused(batch(api(), one, "{'open':"), Problem.INVALID_BODY);
    refused(batch(api(), one, "{'open':{'accountId':'a','accountId':'b'}}"), Problem.INVALID_BODY);
    for (String body :
        List.of(
            "{}",
            "{'operations':null}",
            "{'operations':%s}",
            "{'operations':[%s",
            "{'operations':[%s],'atomic':'yes'}")) {
      refused(send("POST", "/batch", body, one), Problem.INVALID_BODY);
    }
    refused(send("POST", "/batch", "{'operations':[%s],'atomc':true}", one), Problem.UNKNOWN_FIELD);
    assertThat(state(payee)).isEqualTo("0.00 held 0.00 v1");
  }
}
