package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** Transfers that send back an earlier one. */
interface ReversalContract extends OnALedger {
  @Test
  default void partsAndThenTheRestComeBackAndNoMore() {
    String buyer = open("100");
    String shop = open("50");
    String fees = open("50");
    String id = newId();
    String[] legs = {leg(buyer, shop, "10"), leg(buyer, fees, "2"), leg(buyer, shop, "30")};
    Answer paid = transfer(ledger().as("shop"), id, legs).expect(201);

    Answer part = reverse(api(), newId(), id, leg(shop, buyer, "15"), leg(fees, buyer, "2"));

    assertThat(field(part.expect(201).json(), "reverses", "actor")).isEqualTo(id + " ops");
    assertThat(field(get("/transfers/" + id).json(), "reverses", "actor", "time"))
        .isEqualTo("- shop " + field(changes(buyer, "?transferId=" + id).get(0), "time"));
    assertThat(reversed(id)).containsExactly("10.00", "2.00", "5.00");

    Answer rest = reverse(other(), id + "rest", id).expect(201);

    assertThat(fields(rest.json().required("legs").valueStream().toList(), "from", "to", "amount"))
        .containsExactly(shop + " " + buyer + " 25.00");
    assertThat(reversed(id)).containsExactly("10.00", "2.00", "30.00");
    refused(reverse(api(), newId(), id), Problem.REVERSAL_EXCEEDS_TRANSFER);
    assertReplays(reverse(api(), id + "rest", id), rest);
    assertReplays(transfer(ledger().as("shop"), id, legs), paid);
    assertThat(state(buyer)).isEqualTo("100.00 held 0.00 v4");
    assertThat(audit()).isEmpty();
  }

  @Test
  default void aLegMustRunAgainstAPairOfTheOriginalAndWithinIt() {
    String buyer = open("100");
    String shop = open("100");
    String id = pay(leg(buyer, shop, "10"));

    for (String second :
        List.of(leg(shop, buyer, "4.01"), leg(buyer, shop, "1"), leg(shop, open("0"), "1"))) {
      Answer answer = reverse(api(), newId(), id, leg(shop, buyer, "6"), second);
      refused(answer, Problem.REVERSAL_EXCEEDS_TRANSFER);
      assertThat(field(answer.json(), "leg")).isEqualTo("2");
    }
    refused(reverse(api(), newId(), "nothing"), Problem.TRANSFER_NOT_FOUND);
    refused(reverse(api(), id + "self", id + "self"), Problem.TRANSFER_NOT_FOUND);
    refused(reverse(api(), newId(), "no id"), Problem.INVALID_TRANSFER_ID);
    refused(send("PUT", "/transfers/r", "{'reverses':'%s','legs':[]}", id), Problem.INVALID_BODY);
    refused(send("PUT", "/transfers/r", "{}"), Problem.INVALID_BODY);
    assertThat(reversed(id)).containsExactly("0.00");
  }

  @Test
  default void moneyThatIsSpentComesBackOnlyOnCredit() {
    String buyer = open("10");
    String shop = open("0");
    String id = pay(draw(hold(buyer, "10"), shop, "10"));
    api().adjust(shop, "-8", "payout").expect(200);

    refused(reverse(api(), id + "back", id), Problem.INSUFFICIENT_FUNDS);
    patch(shop, "{'creditLimit':8}").expect(200);
    reverse(api(), id + "back", id).expect(201);

    assertThat(state(shop)).startsWith("-8.00 ");
    assertThat(state(buyer)).startsWith("10.00 held 0.00");
  }

  @Test
  default void accountsThatWereOpenedAgainInAnotherCurrencyReverseNothing() {
    String buyer = open("5");
    String shop = open("0");
    String id = pay(leg(buyer, shop, "5"));
    api().put(shop, "0").expect(200);
    api().delete(buyer).expect(204);
    api().delete(shop).expect(204);
    refused(reverse(api(), newId(), id), Problem.ACCOUNT_NOT_FOUND);

    for (String account : List.of(buyer, shop)) {
      send("PUT", "/balance/" + account, "{'balance':9,'currency':'USD'}").expect(201);
    }

    refused(reverse(api(), newId(), id), Problem.CURRENCY_MISMATCH);
  }

  @Test
  default void aBatchReversesItsOwnTransfersAndAnAtomicOneUndoesThat() {
    String buyer = open("10");
    String shop = open("10");
    String id = newId();
    BinaryOperator<String> back =
        (name, of) ->
            "{'transfer':{'transferId':'%s','reverses':'%s','idempotencyKey':'%1$s'}}"
                .formatted(name, of);
    api().adjust(shop, "1", id + "used").expect(200);

    Answer all =
        batch(
            api(),
            payment(id, buyer, shop, "4"),
            back.apply(id + "used", id),
            back.apply(id + "r", id),
            back.apply(id + "again", id),
            back.apply(id + "rr", id + "r"));
    Answer undone =
        atomically(other(), back.apply(id + "1", id + "rr"), back.apply(id + "2", id + "rr"));

    assertThat(outcomes(all))
        .containsExactly(
            "201", "422 idempotency_key_reused", "201", "422 reversal_exceeds_transfer", "201");
    refused(undone, Problem.REVERSAL_EXCEEDS_TRANSFER);
    assertThat(reversed(id + "rr")).containsExactly("0.00");
    assertThat(state(buyer)).isEqualTo("6.00 held 0.00 v4");
  }

  @Test
  default void aReversalCountsAsManyLegsAsItsOriginalHas() {
    String buyer = open("1000");
    String shop = open("0");
    String small = pay(leg(buyer, shop, "500"));
    String large = pay(Collections.nCopies(100, leg(buyer, shop, "5")).toArray(String[]::new));
    Function<String, String[]> refunds =
        original ->
            Stream.generate(
                    () ->
                        "{'transfer':{'transferId':'%s','reverses':'%s','legs':[%s]}}"
                            .formatted(newId(), original, leg(shop, buyer, "1")))
                .limit(101)
                .toArray(String[]::new);

    refused(atomically(api(), refunds.apply(large)), Problem.TOO_LARGE);
    atomically(api(), refunds.apply(small)).expect(200);
    assertThat(outcomes(batch(api(), refunds.apply(large)))).hasSize(101).containsOnly("201");

    assertThat(fields(changes(shop, "?limit=101"), "time").stream().distinct())
        .as("the times of the slices")
        .hasSizeGreaterThan(4);
  }

  @RepeatedTest(3)
  default void reversalsThatRaceSendBackTheOriginalOnce() {
    String buyer = open("50");
    String shop = open("1000");
    String id = pay(leg(buyer, shop, "50"));

    List<Answer> answers =
        race(
            12,
            (api, n) ->
                n < 9 ? reverse(api, id + n, id, leg(shop, buyer, "7")) : reverse(api, id + n, id));

    assertThat(answers.subList(9, 12))
        .extracting(Answer::status)
        .containsExactlyInAnyOrder(201, 422, 422);
    assertThat(answers).extracting(Answer::status).isSubsetOf(201, 422);
    assertThat(state(buyer)).startsWith("50.00 ");
    assertThat(reversed(id)).containsExactly("50.00");
  }

  private List<String> reversed(String id) {
    return fields(items(get("/transfers/" + id), "legs"), "reversed");
  }
}
