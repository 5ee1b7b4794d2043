package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;

/** Transfers, and who may repeat a request. */
interface TransferContract extends OnALedger {
  @Test
  default void aTransferMovesEachLegInItsCurrencyAndGivesEachAccountOneVersion() {
    String a = open("10");
    String b = open("0");
    String yen = open("500", "JPY");
    String payee = open("0", "JPY");
    String id = newId();

    Answer made =
        send(
                "PUT",
                "/transfers/" + id,
                "{'legs':[%s,%s,%s],'reference':'swap'}",
                leg(b, a, "100"),
                leg(a, b, "105"),
                leg(yen, payee, "80"))
            .expect(201);

    assertThat(made.header("Location")).isEqualTo("/transfers/" + id);
    assertThat(get("/transfers/" + id).expect(200).body()).isEqualTo(made.body());
    assertThat(field(made.json(), "transferId", "reference")).isEqualTo(id + " swap");
    assertThat(fields(items(get("/transfers/" + id), "legs"), "from", "amount", "currency"))
        .containsExactly(b + " 100.00 CNY", a + " 105.00 CNY", yen + " 80 JPY");
    assertThat(
            fields(items(get("/transfers/" + id), "balances"), "accountId", "balance", "version"))
        .containsExactly(b + " 5.00 2", a + " 5.00 2", yen + " 420 2", payee + " 80 2");
    assertThat(
            field(
                changes(a, "").get(0),
                "kind",
                "amount",
                "reference",
                "actor",
                "transferId",
                "holdId"))
        .isEqualTo("transfer -5.00 swap ops " + id + " -");
  }

  @Test
  default void aRepeatGetsTheFirstAnswerAndAnotherRequestIsRefused() {
    String a = open("10");
    String b = open("0");
    String id = newId();
    Answer first = transfer(api(), id, leg(a, b, "10")).expect(201);
    api().adjust(b, "-10", "spent").expect(200);
    api().delete(b).expect(204);

    assertReplays(transfer(other(), id, leg(a, b, "10.00")), first);
    for (Answer another :
        List.of(
            transfer(api(), id, leg(a, b, "9")),
            transfer(api(), id, leg(b, a, "10")),
            transfer(api(), id, leg(a, b, "5"), leg(a, b, "5")),
            send("PUT", "/transfers/" + id, "{'legs':[%s],'reference':'r'}", leg(a, b, "10")),
            transfer(ledger().as("shop"), id, leg(a, b, "10")))) {
      refused(another, Problem.IDEMPOTENCY_KEY_REUSED);
    }
    assertThat(state(a)).isEqualTo("0.00 held 0.00 v2");
  }

  @Test
  default void aFailedLegLeavesNoOtherAppliedAndTheNameFree() {
    String a = open("10");
    String b = open("0");
    String id = newId();
    Map<String, Problem> seconds =
        Map.of(
            leg(a, "nobody", "1"), Problem.ACCOUNT_NOT_FOUND,
            leg(a, "no body", "1"), Problem.INVALID_ACCOUNT_ID,
            leg(a, a, "1"), Problem.SAME_ACCOUNT,
            leg(a, b, "0"), Problem.ZERO_AMOUNT,
            leg(a, b, "-1"), Problem.NEGATIVE_AMOUNT,
            leg(a, b, "0.001"), Problem.AMOUNT_TOO_PRECISE,
            leg(a, open("0", "USD"), "1"), Problem.CURRENCY_MISMATCH);

    seconds.forEach(
        (second, problem) ->
            assertThat(refused(transfer(api(), id, leg(a, b, "1"), second), problem))
                .containsIgnoringCase("leg 2"));

    refused(get("/transfers/" + id), Problem.TRANSFER_NOT_FOUND);
    assertThat(state(a)).isEqualTo("10.00 held 0.00 v1");
    assertThat(transfer(api(), id, leg(a, b, "1")).expect(201).header("Idempotent-Replayed"))
        .isNull();
  }

  @Test
  default void anAccountThatIsNamedTwiceMustCoverBothLegs() {
    String a = open("10");
    Answer answer = transfer(api(), newId(), leg(a, open("0"), "6"), leg(a, open("0"), "6"));
    assertThat(refused(answer, Problem.INSUFFICIENT_FUNDS)).contains(a);
  }

  @Test
  default void aSumThatOverflowsIsRefused() {
    String most = "999999999999999999";
    String a = open(most);
    String b = open("1");
    assertThat(refused(transfer(api(), newId(), leg(a, b, most)), Problem.AMOUNT_TOO_LARGE))
        .contains(b);
    refused(capture(hold(b, "1"), "{'to':'%s'}", a), Problem.AMOUNT_TOO_LARGE);
    patch(a, "{'creditLimit':'" + most + "'}").expect(200);
    hold(a, most);
    refused(hold(api(), newId(), a, "1"), Problem.AMOUNT_TOO_LARGE);
  }

  @Test
  default void aTransferHasOneToAHundredLegsAndAValidName() {
    String a = open("101");
    String leg = leg(a, open("0"), "1");
    refused(transfer(api(), newId()), Problem.INVALID_BODY);
    refused(transfer(api(), newId(), "null"), Problem.INVALID_BODY);
    refused(transfer(api(), newId(), "{'from':'a','to':'b'}"), Problem.INVALID_BODY);
    refused(
        transfer(api(), newId(), Collections.nCopies(101, leg).toArray(String[]::new)),
        Problem.INVALID_BODY);
    refused(transfer(api(), "-1", leg), Problem.INVALID_TRANSFER_ID);
    refused(get("/transfers/" + "x".repeat(129)), Problem.INVALID_TRANSFER_ID);
    refused(transfer(api(), "x?dryRun=true", leg), Problem.INVALID_PARAMETER);
    refused(transfer(ledger().as("clerk"), newId(), leg), Problem.INSUFFICIENT_SCOPE);

    transfer(ledger().as("shop"), newId(), Collections.nCopies(100, leg).toArray(String[]::new))
        .expect(201);
    assertThat(state(a)).isEqualTo("1.00 held 0.00 v2");
  }

  @Test
  default void aKeyThatOneCallerUsedIsRefusedFromAnother() {
    String id = open("0");
    Answer first = ledger().as("shop").adjust(id, "5", "k").expect(200);
    refused(ledger().as("till").adjust(id, "5", "k"), Problem.IDEMPOTENCY_KEY_REUSED);
    assertReplays(ledger().as("shop").adjust(id, "5", "k"), first);
    assertThat(fields(changes(id, ""), "actor")).containsExactly("shop", "ops");
  }

  @Test
  default void keysAndNamesNeverExpire() {
    String a = open("10");
    String b = open("0");
    String id = newId();
    List<Supplier<Answer>> requests =
        List.of(
            () -> api().adjust(a, "-1", "k"),
            () -> transfer(api(), id, leg(a, b, "1")),
            () -> hold(api(), id, a, "1"));
    List<Answer> firsts = requests.stream().map(Supplier::get).toList();

    ledger()
        .behindItsBack(
            "update account_history set changed_at = changed_at - interval '10' year where account_id in ('%s', '%s'); update transfer_leg set made_at = made_at - interval '10' year where from_account = '%1$s'"
                .formatted(a, b));

    for (int i = 0; i < requests.size(); i++) {
      assertReplays(withoutTime(requests.get(i).get()), withoutTime(firsts.get(i)));
    }
    assertThat(state(a)).isEqualTo("8.00 held 1.00 v4");
  }

  /** For a transfer whose time a test has moved. */
  private static Answer withoutTime(Answer answer) {
    return new Answer(
        answer.status(), answer.headers(), answer.body().replaceAll("\"time\":[^,]+", ""));
  }
}
