package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** Legs that take their funds from a hold. */
interface DrawContract extends OnALedger {
  @Test
  default void aHoldIsSettledInStepsWithAFeeAndClosesWhenNothingRemains() {
    String buyer = open("100");
    String shop = open("0");
    String fees = open("0");
    String hold = newId();
    Answer placed = hold(api(), hold, buyer, "100");

    String first = pay(draw(hold, shop, "38"), draw(hold, fees, "2"));

    assertThat(state(buyer)).isEqualTo("60.00 held 60.00 v3");
    assertThat(stateOfHold(hold)).isEqualTo("open 40.00 60.00");
    assertThat(fields(items(get("/transfers/" + first), "legs"), "from", "hold", "amount"))
        .containsExactly(buyer + " " + hold + " 38.00", buyer + " " + hold + " 2.00");
    assertThat(field(changes(buyer, "").get(0), "kind", "amount", "transferId", "holdId"))
        .isEqualTo("transfer -40.00 " + first + " " + hold);

    pay(draw(hold, shop, "60"));

    assertThat(state(buyer)).isEqualTo("0.00 held 0.00 v4");
    assertThat(stateOfHold(hold)).isEqualTo("captured 100.00 0.00");
    assertThat(items(get("/balance/" + buyer + "/holds"), "holds")).isEmpty();
    refused(transfer(api(), newId(), draw(hold, shop, "1")), Problem.HOLD_ENDED);
    refused(capture(hold, "{}"), Problem.HOLD_ENDED);
    refused(release(hold), Problem.HOLD_ENDED);
    assertReplays(hold(other(), hold, buyer, "100"), placed);
    assertThat(audit()).isEmpty();
  }

  @Test
  default void eachEndingDealsOnlyWithWhatRemains() {
    String buyer = open("100");
    String shop = open("0");
    String captured = hold(buyer, "20");
    String part = hold(buyer, "20");
    String voided = hold(buyer, "20");
    String expired = newId();
    holdFor(2, expired, buyer, "20");
    pay(
        draw(captured, shop, "5"),
        draw(part, shop, "5"),
        draw(voided, shop, "5"),
        draw(expired, shop, "5"));

    refused(capture(captured, "{'amount':16}"), Problem.CAPTURE_EXCEEDS_HOLD);
    Answer rest = capture(captured, "{'to':'%s'}", shop).expect(200);
    capture(part, "{'amount':1}").expect(200);
    release(voided).expect(200);
    Waits.until(() -> stateOfHold(expired).startsWith("expired"));

    assertThat(Stream.of(captured, part, voided, expired).map(this::stateOfHold))
        .containsExactly(
            "captured 20.00 0.00", "captured 6.00 0.00", "voided 5.00 0.00", "expired 5.00 0.00");
    assertReplays(capture(captured, "{'to':'%s'}", shop), rest);
    assertReplays(capture(captured, "{'to':'%s','amount':15}", shop), rest);
    refused(capture(captured, "{'to':'%s','amount':20}", shop), Problem.HOLD_ENDED);
    refused(transfer(api(), newId(), draw(expired, shop, "1")), Problem.HOLD_ENDED);
    assertThat(state(buyer)).startsWith("64.00 held 0.00");
    assertThat(fields(changes(buyer, "?holdId=" + voided), "kind"))
        .as("one line drew on all four holds")
        .containsExactly("void", "transfer", "hold");
    assertThat(fields(changes(buyer, "?limit=2&holdId=" + captured), "kind"))
        .containsExactly("capture", "transfer");
    assertThat(changes(buyer, "?actor=shop&holdId=" + voided)).isEmpty();
    assertThat(audit()).isEmpty();
  }

  @Test
  default void aLegThatTheHoldCannotPayLeavesEverythingAsItWas() {
    String buyer = open("10");
    String shop = open("0");
    String hold = hold(buyer, "8");
    Map<String, Problem> seconds =
        Map.of(
            draw(hold, shop, "3.01"),
            Problem.CAPTURE_EXCEEDS_HOLD,
            draw("nothing", shop, "1"),
            Problem.HOLD_NOT_FOUND,
            draw("no id", shop, "1"),
            Problem.INVALID_HOLD_ID,
            draw(hold, buyer, "1"),
            Problem.SAME_ACCOUNT,
            draw(hold, open("0", "USD"), "1"),
            Problem.CURRENCY_MISMATCH,
            draw(hold, shop, "0.001"),
            Problem.AMOUNT_TOO_PRECISE,
            leg(buyer, shop, "2.01"),
            Problem.INSUFFICIENT_FUNDS,
            "{'to':'a','amount':1}",
            Problem.INVALID_BODY,
            "{'from':'b','hold':'h','to':'a','amount':1}",
            Problem.INVALID_BODY);

    seconds.forEach(
        (second, problem) -> {
          Answer answer = transfer(api(), newId(), draw(hold, shop, "5"), second);
          refused(answer, problem);
          assertThat(field(answer.json(), "leg")).as(second).isEqualTo("2");
        });
    patch(buyer, "{'frozen':true}").expect(200);
    refused(transfer(api(), newId(), draw(hold, shop, "1")), Problem.ACCOUNT_FROZEN);

    assertThat(stateOfHold(hold)).isEqualTo("open - 8.00");
    assertThat(state(buyer)).isEqualTo("10.00 held 8.00 v3");
  }

  @Test
  default void aBatchPlacesDrawsAndEndsAHoldAndAnAtomicOneUndoesItsSteps() {
    String buyer = open("10");
    String shop = open("0");
    String hold = newId();
    UnaryOperator<String> step =
        amount ->
            "{'transfer':{'transferId':'%s','legs':[%s]}}"
                .formatted(newId(), draw(hold, shop, amount));
    String placing = "{'hold':{'holdId':'%s','accountId':'%s','amount':10}}".formatted(hold, buyer);

    assertThat(outcomes(batch(api(), step.apply("1"), placing, step.apply("4"), step.apply("7"))))
        .containsExactly("404 hold_not_found", "201", "201", "422 capture_exceeds_hold");
    refused(atomically(other(), step.apply("4"), step.apply("4")), Problem.CAPTURE_EXCEEDS_HOLD);
    assertThat(stateOfHold(hold)).isEqualTo("open 4.00 6.00");
    atomically(other(), step.apply("1"), "{'void':{'holdId':'" + hold + "'}}").expect(200);

    assertThat(stateOfHold(hold)).isEqualTo("voided 5.00 0.00");
    assertThat(state(buyer)).isEqualTo("5.00 held 0.00 v5");
  }

  @RepeatedTest(3)
  default void stepsThatRaceEachOtherACaptureAndAVoidNeverPassTheHold() {
    String buyer = open("100");
    String shop = open("0");
    String hold = hold(buyer, "50");
    String id = newId();

    List<Answer> answers =
        race(
            12,
            (api, n) ->
                switch (n) {
                  case 9 ->
                      api.send(
                          "POST", "/holds/" + hold + "/capture", json("{'to':'" + shop + "'}"));
                  case 10 -> api.send("POST", "/holds/" + hold + "/void");
                  default -> transfer(api, id + n, draw(hold, shop, "7"));
                });

    long steps = answers.stream().filter(answer -> answer.status() == 201).count();
    long taken = answers.get(9).status() == 200 ? 50 : 7 * steps;
    assertThat(answers).filteredOn(answer -> answer.status() == 200).hasSize(1);
    assertThat(answers).extracting(Answer::status).isSubsetOf(200, 201, 422);
    assertThat(steps).isLessThanOrEqualTo(7);
    assertThat(state(buyer)).startsWith(100 - taken + ".00 held 0.00");
    assertThat(state(shop)).startsWith(taken + ".00 ");
  }

  private String stateOfHold(String id) {
    return field(get("/holds/" + id).expect(200).json(), "state", "captured", "remaining");
  }
}
