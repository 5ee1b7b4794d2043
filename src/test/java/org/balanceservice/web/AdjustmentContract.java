package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.adjust;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.open;
import static org.balanceservice.web.Client.refused;

import java.util.List;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.junit.jupiter.api.Test;

/** Adjustments, and the Idempotency-Key of every write, on whichever database. */
interface AdjustmentContract {
  String REPLAYED = "Idempotent-Replayed";

  Api api();

  @Test
  default void anAdjustmentCreditsOrDebitsDownToZero() {
    String id = open(api(), "0.10");
    Answer credit = api().adjust(id, "0.20", "credit").expect(200);
    assertThat(credit.balance()).isEqualTo("0.30");
    assertThat(credit.header("ETag")).matches("\"2-[0-9a-f]+\"");
    assertThat(credit.header(REPLAYED)).isNull();
    refused(api().adjust(id, "-0.31", "debit"), Problem.INSUFFICIENT_FUNDS);
    refused(api().adjust(id, "0.00", "nothing"), Problem.ZERO_AMOUNT);
    assertThat(api().adjust(id, "-0.30", "debit").expect(200).balance()).isEqualTo("0.00");
    assertThat(api().get(id).version()).isEqualTo(3);
  }

  @Test
  default void anAdjustmentNeedsAnAccountAndAKey() {
    refused(api().adjust(newId(), "1", "k"), Problem.ACCOUNT_NOT_FOUND);
    refused(
        api().send("POST", "/balance/" + open(api(), "1") + "/adjustments", "{\"amount\":1}"),
        Problem.IDEMPOTENCY_KEY_REQUIRED);
  }

  @Test
  default void aCreditPastTheMaximumIsRefused() {
    String id = open(api(), "999999999999999999.99");
    var tooLarge = api().adjust(id, "0.01", "k");
    refused(tooLarge, Problem.AMOUNT_TOO_LARGE);
    assertThat(tooLarge.json().required("accountId").asString()).isEqualTo(id);
    assertThat(api().get(id).balance()).isEqualTo("999999999999999999.99");
  }

  @Test
  default void concurrentDebitsNeverOverdraw() {
    String id = open(api(), "10");
    assertThat(Together.send(25, n -> api().adjust(id, "-1", "debit " + n)))
        .extracting(Answer::status)
        .containsOnly(200, 422)
        .filteredOn(status -> status == 200)
        .hasSize(10);
    assertThat(api().get(id).balance()).isEqualTo("0.00");
  }

  @Test
  default void concurrentCopiesOfADebitApplyOnceAndGetEqualAnswers() {
    String id = open(api(), "100");
    List<Answer> answers = Together.send(25, n -> api().adjust(id, "-5", "k").expect(200));
    Answer after = api().get(id);
    assertThat(after.balance()).isEqualTo("95.00");
    assertThat(answers).extracting(Answer::body).containsOnly(after.body());
    assertThat(answers).filteredOn(answer -> answer.header(REPLAYED) == null).hasSize(1);
  }

  @Test
  default void aRepeatOfAnyWriteGetsItsFirstAnswerWhateverHappenedSince() {
    String id = newId();
    Api create = api().with("Idempotency-Key", "create").with("If-None-Match", "*");
    Api set = api().with("Idempotency-Key", "set").with("If-Match", "\"1\"");
    Api delete = api().with("Idempotency-Key", "delete");
    Answer created = create.put(id, "1").expect(201);
    Answer changed = set.put(id, "2").expect(200);
    Answer debited = api().adjust(id, "-2", "debit").expect(200);
    Answer deleted = delete.delete(id).expect(204);
    Answer latest = api().put(id, "0").expect(201);

    assertReplay(create.put(id, "1"), created);
    assertReplay(set.put(id, "2"), changed);
    assertReplay(api().adjust(id, "-2", "debit"), debited);
    assertReplay(delete.delete(id), deleted);
    assertThat(api().get(id).body()).isEqualTo(latest.body());
  }

  @Test
  default void aRepeatIsKnownByValueAndNotBySpelling() {
    String id = open(api(), "100");
    Answer first = adjust(api(), id, "k", "{'amount':'-10.00','reference':'r'}").expect(200);
    assertReplay(adjust(api(), id, "k", "{ 'reference':'r', 'amount':-1e1 }"), first);
    assertReplay(adjust(api(), id, "k", "{'amount':-10,'reference':'r','currency':'CNY'}"), first);
  }

  @Test
  default void aKeyIsRefusedForAnotherRequestToItsAccount() {
    String id = open(api(), "100");
    api().adjust(id, "5", "k").expect(200);
    Api again = api().with("Idempotency-Key", "k");
    for (Answer other :
        List.of(
            api().adjust(id, "-5", "k"),
            adjust(api(), id, "k", "{'amount':5,'reference':'r'}"),
            adjust(api(), id, "k", "{'amount':5,'currency':'USD'}"),
            again.with("If-Match", "\"2\"").adjust(id, "5", "k"),
            again.put(id, "5"),
            again.delete(id))) {
      refused(other, Problem.IDEMPOTENCY_KEY_REUSED);
    }
    assertThat(api().get(id).version()).isEqualTo(2);
  }

  @Test
  default void aKeyBelongsToOneAccountAndIsCaseSensitive() {
    String id = open(api(), "0");
    api().adjust(open(api(), "0"), "1", "k").expect(200);
    assertThat(api().adjust(id, "1", "k").expect(200).header(REPLAYED)).isNull();
    assertThat(api().adjust(id, "1", "K").expect(200).balance()).isEqualTo("2.00");
  }

  @Test
  default void aKeyIsTheSameBareAndQuoted() {
    String id = open(api(), "0");
    Answer bare = api().adjust(id, "1", "k1").expect(200);
    assertReplay(api().adjust(id, "1", "\"k1\""), bare);
    Answer quoted = api().adjust(id, "1", "\"a\\\"b\\\\\"").expect(200);
    assertReplay(api().adjust(id, "1", "a\"b\\"), quoted);
    assertThat(api().get(id).balance()).isEqualTo("2.00");
  }

  @Test
  default void aRefusalIsNotRemembered() {
    String id = open(api(), "1");
    refused(api().adjust(id, "-5", "k"), Problem.INSUFFICIENT_FUNDS);
    api().put(id, "5").expect(200);
    Answer retry = api().adjust(id, "-5", "k").expect(200);
    assertThat(retry.balance()).isEqualTo("0.00");
    assertThat(retry.header(REPLAYED)).isNull();
  }

  @Test
  default void aKeyMayHave255CharactersAlsoOnTheLongestId() {
    String id = newId().repeat(4).substring(0, 128);
    api().put(id, "1").expect(201);
    Answer first = api().adjust(id, "1", "k".repeat(255)).expect(200);
    assertReplay(api().adjust(id, "1", "k".repeat(255)), first);
    refused(api().adjust(id, "1", "k".repeat(256)), Problem.INVALID_HEADER);
  }

  private static void assertReplay(Answer repeat, Answer first) {
    assertThat(repeat.expect(first.status()).body()).isEqualTo(first.body());
    assertThat(repeat.header("ETag")).isEqualTo(first.header("ETag"));
    assertThat(repeat.header(REPLAYED)).isEqualTo("true");
  }
}
