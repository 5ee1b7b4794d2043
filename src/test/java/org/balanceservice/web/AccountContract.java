package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.adjust;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.open;
import static org.balanceservice.web.Client.put;
import static org.balanceservice.web.Client.refused;

import java.util.List;
import java.util.stream.IntStream;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading, setting and deleting accounts, on whichever database. */
interface AccountContract {
  Api api();

  @Test
  default void anAccountIsCreatedThenReadThenChanged() {
    String id = newId();
    Answer unknown = api().get(id);
    refused(unknown, Problem.ACCOUNT_NOT_FOUND);
    assertThat(unknown.tier()).isIn("bloom", "database");

    Answer created = api().put(id, "100").expect(201);
    assertThat(created.header("Location")).isEqualTo("/balance/" + id);
    assertThat(created.header("ETag")).matches("\"1-[0-9a-f]+\"");
    assertThat(api().get(id).tier()).isEqualTo("database");

    Answer read = api().get(id).expect(200);
    assertThat(read.body())
        .isEqualTo(created.body())
        .isEqualTo(
            json(
                "{'accountId':'%s','balance':'100.00','currency':'CNY','version':1,".formatted(id)
                    + "'available':'100.00','held':'0.00','creditLimit':'0.00','frozen':false}"));
    assertThat(read.tier()).isEqualTo("near");
    assertThat(read.header("ETag")).matches("\"1-[0-9a-f]+\"");
    assertThat(read.header("Content-Type")).isEqualTo("application/json");
    assertThat(read.header("Cache-Control")).isEqualTo("private, no-cache");
    assertThat(read.header("Age")).isNull();

    assertThat(api().put(id, "7.5").expect(200).version()).isEqualTo(2);
    assertThat(api().get(id).balance()).isEqualTo("7.50");
  }

  @Test
  default void idsThatDifferOnlyInCaseOrLeadingZerosAreDifferentAccounts() {
    List<String> ids = List.of("case", "CASE", "7", "007", "a._:@-", "x".repeat(128));
    ids.forEach(id -> api().put(id, "" + ids.indexOf(id)).expect(201));
    ids.forEach(id -> assertThat(api().get(id).balance()).isEqualTo(ids.indexOf(id) + ".00"));
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "100, CNY, 100.00",
        "'100.0', CNY, 100.00",
        "'100.000', CNY, 100.00",
        "1e2, CNY, 100.00",
        "-0.0, CNY, 0.00",
        "0.07, USD, 0.07",
        "999999999999999999.99, CNY, 999999999999999999.99",
        "9007199254740993, JPY, 9007199254740993",
        "'500.00', JPY, 500",
        "1.5, KWD, 1.500",
        "0.001, KWD, 0.001",
        "999999999999999999.9999, CLF, 999999999999999999.9999"
      })
  default void anAmountIsKeptExactlyWithItsCurrencysDecimals(
      String given, String currency, String shown) {
    String id = newId();
    Answer created = put(api(), id, "{'balance':" + given + ",'currency':'" + currency + "'}");
    assertThat(created.expect(201).balance()).isEqualTo(shown);
    assertThat(api().get(id).body()).isEqualTo(created.body());
    assertThat(api().history(id).json().at("/changes/0/amount").asString()).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "CNY, 1e999999999, AMOUNT_TOO_LARGE",
    "CNY, 1e2147483647, AMOUNT_TOO_LARGE",
    "CNY, 1e99999999999999999999, AMOUNT_TOO_LARGE",
    "CNY, 1000000000000000000, AMOUNT_TOO_LARGE",
    "CNY, 1e-2147483648, AMOUNT_TOO_PRECISE",
    "CNY, 0.001, AMOUNT_TOO_PRECISE",
    "JPY, 0.5, AMOUNT_TOO_PRECISE",
    "KWD, 0.0001, AMOUNT_TOO_PRECISE",
    "CLF, 0.00001, AMOUNT_TOO_PRECISE"
  })
  default void anAmountThatDoesNotFitIsRefusedAndChangesNothing(
      String currency, String amount, Problem problem) {
    String id = newId();
    Answer before = put(api(), id, "{'balance':5,'currency':'" + currency + "'}").expect(201);
    for (String form : List.of(amount, "'" + amount + "'")) {
      refused(put(api(), id, "{'balance':" + form + "}"), problem);
      refused(adjust(api(), id, "k", "{'amount':" + form + "}"), problem);
    }
    assertThat(api().get(id).body()).isEqualTo(before.body());
  }

  @Test
  default void aBalanceIsNeverNegativeAndItsCurrencyNeverChanges() {
    String id = newId();
    refused(api().put(id, "-0.01"), Problem.NEGATIVE_BALANCE);
    put(api(), id, "{'balance':1,'currency':'EUR'}").expect(201);
    refused(put(api(), id, "{'balance':1,'currency':'USD'}"), Problem.CURRENCY_MISMATCH);
    refused(adjust(api(), id, "k", "{'amount':1,'currency':'USD'}"), Problem.CURRENCY_MISMATCH);
    Answer unnamed = api().put(id, "2").expect(200);
    assertThat(unnamed.body()).contains(json("'currency':'EUR','version':2,"));
  }

  @Test
  default void aWriteAppliesOnlyWhenItsConditionsHold() {
    String id = newId();
    refused(api().with("If-Match", "*").put(id, "1"), Problem.PRECONDITION_FAILED);
    api().with("If-None-Match", "*").put(id, "1").expect(201);
    refused(api().with("If-None-Match", "*").put(id, "9"), Problem.PRECONDITION_FAILED);
    refused(api().with("If-None-Match", "\"1\"").put(id, "9"), Problem.PRECONDITION_FAILED);
    refused(api().with("If-Match", "\"2\"").put(id, "9"), Problem.PRECONDITION_FAILED);
    refused(api().with("If-Match", "\"other\"").put(id, "9"), Problem.PRECONDITION_FAILED);
    refused(api().with("If-Match", "\"2\"").adjust(id, "9", "k"), Problem.PRECONDITION_FAILED);
    refused(api().with("If-Match", "1").put(id, "9"), Problem.INVALID_HEADER);
    api().with("If-Match", "\"7\", \"1\"").put(id, "2").expect(200);
    api().with("If-Match", "*").put(id, "0").expect(200);
    refused(api().with("If-Match", "\"2\"").delete(id), Problem.PRECONDITION_FAILED);
    api().with("If-Match", "\"3\"").delete(id).expect(204);
    refused(api().with("If-Match", "\"4\"").put(id, "9"), Problem.PRECONDITION_FAILED);
  }

  @Test
  default void aBodyAsGetReturnedItIsAcceptedWhileItsVersionIsCurrent() {
    String id = open(api(), "1");
    String edited = api().get(id).body().replace("\"1.00\"", "\"2.00\"");
    refused(put(api().with("If-Match", "\"5\""), id, edited), Problem.PRECONDITION_FAILED);
    assertThat(put(api(), id, edited).expect(200).balance()).isEqualTo("2.00");
    refused(put(api(), id, edited), Problem.PRECONDITION_FAILED);
    refused(put(api(), newId(), edited), Problem.INVALID_BODY);
  }

  @Test
  default void aPutSetsOnlyTheBalanceAndKeepsItsReference() {
    String id = open(api(), "1");
    refused(put(api(), id, "{'balance':2,'creditLimit':5}"), Problem.TERMS_MISMATCH);
    refused(put(api(), id, "{'balance':2,'frozen':true}"), Problem.TERMS_MISMATCH);
    put(api(), id, "{'balance':2,'reference':'ticket 7'}").expect(200);
    assertThat(api().history(id).json().at("/changes/0/reference").asString())
        .isEqualTo("ticket 7");
  }

  @Test
  default void tagsAreComparedAsTextInListsThatMayHaveEmptyElements() {
    String id = open(api(), "1");
    refused(api().with("If-Match", "\"001\"").put(id, "9"), Problem.PRECONDITION_FAILED);
    refused(api().with("If-Match", "\"+1\"").put(id, "9"), Problem.PRECONDITION_FAILED);
    refused(api().with("If-Match", "\"1\" \"2\"").put(id, "9"), Problem.INVALID_HEADER);
    api().with("If-Match", "\"1\",").put(id, "2").expect(200);
    api().with("If-Match", ", \"a,b\",, W/\"2\"").put(id, "3").expect(200);
  }

  @Test
  default void aReadHonoursIfMatch() {
    String id = open(api(), "1");
    api().get(id).expect(200);
    api().with("If-Match", "\"1\"").get(id).expect(200);
    refused(api().with("If-Match", "\"2\"").get(id), Problem.PRECONDITION_FAILED);
    refused(api().with("If-Match", "\"1\"").get(newId()), Problem.ACCOUNT_NOT_FOUND);
  }

  @Test
  default void ofConcurrentWritesToOneVersionExactlyOneWins() {
    String id = open(api(), "1");
    assertThat(Together.send(20, n -> api().with("If-Match", "\"1\"").put(id, "" + n)))
        .extracting(Answer::status)
        .containsOnly(200, 412)
        .containsOnlyOnce(200);
  }

  @Test
  default void versionsGoOnAfterDeletionAndRecreation() {
    String id = open(api(), "1");
    refused(api().delete(id), Problem.BALANCE_NOT_ZERO);
    api().put(id, "0").expect(200);
    assertThat(api().delete(id).expect(204).body()).isEmpty();
    refused(api().get(id), Problem.ACCOUNT_NOT_FOUND);
    refused(api().delete(id), Problem.ACCOUNT_NOT_FOUND);
    assertThat(api().put(id, "5").expect(201).version()).isEqualTo(4);
    assertThat(api().with("If-None-Match", "\"1\"").get(id).expect(200).version()).isEqualTo(4);
  }

  @Test
  default void aBatchAnswersEachIdOnceInTheOrderAsked() {
    String first = open(api(), "1");
    String second = open(api(), "2");
    String deleted = open(api(), "0");
    api().delete(deleted).expect(204);
    Answer batch = api().batch(second, "nobody", first, deleted, second).expect(200);
    assertThat(batch.body())
        .isEqualTo(
            json("{'balances':[%s,%s],'missing':['nobody','%s']}")
                .formatted(api().get(second).body(), api().get(first).body(), deleted));
    assertThat(batch.tier()).isEqualTo("database");
    assertThat(api().batch(first, second).tier()).isEqualTo("near");
  }

  @Test
  default void aBatchTakesAHundredOfTheLongestIdsAndNoMore() {
    List<String> ids = IntStream.range(100, 201).mapToObj(n -> n + "%40".repeat(61)).toList();
    Answer hundred = api().batch(ids.subList(0, 100).toArray(String[]::new)).expect(200);
    assertThat(hundred.json().get("missing")).hasSize(100);
    refused(api().batch(ids.toArray(String[]::new)), Problem.TOO_MANY_IDS);
  }
}
