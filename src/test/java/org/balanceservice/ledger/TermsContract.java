package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;

/** Opening accounts, credit limits, freezing and currencies. */
interface TermsContract extends OnALedger {
  @Test
  default void anAccountShowsWhatIsHeldAndAvailableAndEachChangeIsAVersion() {
    String id = open("100");
    patch(id, "{'creditLimit':'50','reference':'approved'}").expect(200);
    hold(id, "30");

    assertThat(other().get(id).body())
        .isEqualTo(
            json(
                "{'accountId':'"
                    + id
                    + "','balance':'100.00','currency':'CNY','version':3,"
                    + "'available':'120.00','held':'30.00','creditLimit':'50.00','frozen':false}"));
    assertThat(
            fields(changes(id, ""), "kind", "amount", "held", "creditLimit", "frozen", "reference"))
        .containsExactly(
            "hold 0.00 30.00 50.00 false -",
            "patch 0.00 0.00 50.00 false approved",
            "create 100.00 0.00 0.00 false -");
  }

  @Test
  default void openingNeedsOnlyAdjustAndLeavesAnExistingAccountAlone() {
    String id = newId();
    String body = json("{'accountId':'" + id + "','currency':'JPY'}");
    refused(ledger().as("clerk").send("POST", "/balance", body), Problem.INSUFFICIENT_SCOPE);
    Answer opened = ledger().as("shop").send("POST", "/balance", body).expect(201);
    assertThat(opened.header("Location")).isEqualTo("/balance/" + id);
    assertThat(opened.balance()).isEqualTo("0");

    api().adjust(id, "7", "k").expect(200);
    assertThat(other().send("POST", "/balance", body).expect(200).balance()).isEqualTo("7");
    refused(
        send("POST", "/balance", "{'accountId':'%s','currency':'CNY'}", id),
        Problem.CURRENCY_MISMATCH);
    refused(send("POST", "/balance", "{'accountId':'a b'}"), Problem.INVALID_ACCOUNT_ID);
    refused(send("POST", "/balance", "{'accountId':'a','balance':'5'}"), Problem.UNKNOWN_FIELD);
    assertThat(state(id)).isEqualTo("7 held 0 v2");
  }

  @Test
  default void noChangeLowersAvailableBelowZero() {
    String id = open("10");
    patch(id, "{'creditLimit':'50'}").expect(200);
    hold(id, "20");
    assertThat(api().adjust(id, "-40", "all").expect(200).balance()).isEqualTo("-30.00");

    refused(api().adjust(id, "-0.01", "more"), Problem.INSUFFICIENT_FUNDS);
    refused(api().put(id, "-30.01"), Problem.INSUFFICIENT_FUNDS);
    refused(patch(id, "{'creditLimit':'49.99'}"), Problem.INSUFFICIENT_FUNDS);
    refused(hold(api(), newId(), id, "0.01"), Problem.INSUFFICIENT_FUNDS);
    refused(transfer(api(), newId(), leg(id, open("0"), "0.01")), Problem.INSUFFICIENT_FUNDS);
    var file = BodyPublishers.ofString("accountId,balance\n" + id + ",-30.01\n");
    refused(
        api().send("POST", "/admin/import?overwrite=true", "text/csv", file),
        Problem.IMPORT_REJECTED);
    assertThat(state(id)).isEqualTo("-30.00 held 20.00 v4");
  }

  @Test
  default void aFrozenAccountMovesNoMoneyButItsHoldsStillEnd() {
    String id = open("100");
    String payer = open("100");
    String kept = hold(id, "10");
    String payers = hold(payer, "10");
    holdFor(1, newId(), id, "5");
    patch(id, "{'frozen':true}").expect(200);

    for (Answer answer :
        List.of(
            api().adjust(id, "1", "credit"),
            api().adjust(id, "-1", "debit"),
            api().put(id, "99"),
            hold(api(), newId(), id, "1"),
            capture(kept, "{}"),
            capture(payers, "{'to':'%s'}", id),
            transfer(api(), newId(), leg(id, payer, "1")),
            transfer(api(), newId(), leg(payer, id, "1"), leg(id, payer, "1")))) {
      assertThat(refused(answer, Problem.ACCOUNT_FROZEN)).contains(id);
    }
    release(kept).expect(200);
    Waits.until(() -> state(id).equals("100.00 held 0.00 v6"));
    patch(id, "{'frozen':false}").expect(200);
    api().adjust(id, "1", "credit").expect(200);
  }

  @Test
  default void anAccountWithOpenHoldsCannotBeDeleted() {
    String id = open("0");
    patch(id, "{'creditLimit':'5'}").expect(200);
    String hold = hold(id, "5");
    refused(api().delete(id), Problem.OPEN_HOLDS);
    release(hold).expect(200);
    api().delete(id).expect(204);
    assertThat(field(api().put(id, "0").json(), "creditLimit", "version")).isEqualTo("0.00 6");
  }

  @Test
  default void putTakesABodyAsGetReturnedItAndSetsOnlyTheBalance() {
    String id = open("100");
    patch(id, "{'creditLimit':'50'}").expect(200);
    hold(id, "30");
    String body = api().get(id).body().replace("100.00", "90.00");

    for (String terms : List.of(body.replace("50.00", "60.00"), body.replace("false", "true"))) {
      refused(api().send("PUT", "/balance/" + id, terms), Problem.TERMS_MISMATCH);
    }
    assertThat(
            field(
                api().send("PUT", "/balance/" + id, body).expect(200).json(),
                "balance",
                "available"))
        .isEqualTo("90.00 110.00");
  }

  @Test
  default void patchHonoursIfMatchAndRefusesBadTerms() {
    String id = open("1");
    String freeze = json("{'frozen':true}");
    refused(
        api().with("If-Match", "\"2\"").send("PATCH", "/balance/" + id, freeze),
        Problem.PRECONDITION_FAILED);
    refused(
        ledger().as("shop").send("PATCH", "/balance/" + id, freeze), Problem.INSUFFICIENT_SCOPE);
    refused(patch(id, "{}"), Problem.INVALID_BODY);
    refused(patch(id, "{'frozen':'yes'}"), Problem.INVALID_BODY);
    refused(patch(id, "{'balance':'5'}"), Problem.UNKNOWN_FIELD);
    refused(patch(id, "{'creditLimit':'-1'}"), Problem.NEGATIVE_AMOUNT);
    refused(patch(id, "{'creditLimit':'0.001'}"), Problem.AMOUNT_TOO_PRECISE);
    refused(patch(newId(), "{'frozen':true}"), Problem.ACCOUNT_NOT_FOUND);

    Answer frozen =
        api().with("If-Match", "\"1\"").send("PATCH", "/balance/" + id, freeze).expect(200);
    assertThat(frozen.header("ETag")).matches("\"2-[0-9a-f]+\"");
    assertThat(field(patch(id, "{'creditLimit':5}").json(), "creditLimit", "frozen"))
        .isEqualTo("5.00 true");
  }

  @Test
  default void aNewUnitServesOnEveryInstanceAndItsDecimalsNeverChange() {
    refused(
        send("PUT", "/balance/wei", "{'balance':1,'currency':'WEI_18'}"), Problem.INVALID_CURRENCY);
    assertThat(
            race(
                6,
                (api, n) -> api.send("PUT", "/admin/currencies/WEI_18", json("{'decimals':18}"))))
        .extracting(Answer::status)
        .containsExactlyInAnyOrder(201, 200, 200, 200, 200, 200);
    refused(send("PUT", "/admin/currencies/WEI_18", "{'decimals':2}"), Problem.CURRENCY_EXISTS);
    refused(send("PUT", "/admin/currencies/CNY", "{'decimals':3}"), Problem.CURRENCY_EXISTS);

    String most = "999999999999999999.999999999999999999";
    String rich = open(most, "WEI_18");
    transfer(other(), newId(), leg(rich, open("0", "WEI_18"), "1e-18")).expect(201);
    assertThat(fields(changes(rich, ""), "amount")).containsExactly("-0.000000000000000001", most);
    assertThat(
            fields(
                items(ledger().as("clerk").send("GET", "/currencies"), "currencies"),
                "code",
                "decimals"))
        .contains("CNY 2", "JPY 0", "WEI_18 18")
        .isSorted();
  }

  @Test
  default void aUnitThatBreaksTheRulesIsRefused() {
    for (String code : List.of("PT", "pts", "P-S", "THIRTEEN_LONG")) {
      refused(send("PUT", "/admin/currencies/" + code, "{'decimals':0}"), Problem.INVALID_CURRENCY);
    }
    for (String body : List.of("{}", "{'decimals':-1}", "{'decimals':19}", "{'decimals':1.5}")) {
      refused(send("PUT", "/admin/currencies/BAD", body), Problem.INVALID_BODY);
    }
    for (String code : List.of("RMB", "XAU", "XXX", "BAD")) {
      refused(
          send("POST", "/balance", "{'accountId':'x','currency':'%s'}", code),
          Problem.INVALID_CURRENCY);
    }
  }
}
