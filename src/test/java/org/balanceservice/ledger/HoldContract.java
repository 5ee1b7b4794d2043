package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Holds, from placing one to each of its ends. */
interface HoldContract extends OnALedger {
  @Test
  default void aHoldReservesFundsForSevenDaysByDefault() {
    String account = open("10");
    String id = newId();
    Answer placed = hold(ledger().as("shop"), id, account, "4").expect(201);

    assertThat(placed.header("Location")).isEqualTo("/holds/" + id);
    assertThat(field(placed.json(), "holdId", "accountId", "amount", "state"))
        .isEqualTo(id + " " + account + " 4.00 open");
    assertThat(ledger().as("clerk").send("GET", "/holds/" + id).body()).isEqualTo(placed.body());
    JsonNode line = changes(account, "").get(0);
    assertThat(field(line, "kind", "holdId", "actor")).isEqualTo("hold " + id + " shop");
    assertThat(Instant.parse(field(placed.json(), "expiresAt")))
        .isEqualTo(Instant.parse(field(line, "time")).plus(7, ChronoUnit.DAYS));
    refused(api().adjust(account, "-6.01", "k"), Problem.INSUFFICIENT_FUNDS);
  }

  @Test
  default void aCaptureDebitsItsAmountCreditsThePayeeAndReleasesTheRest() {
    String account = open("10");
    String shop = open("0");
    String id = newId();
    send("PUT", "/holds/" + id, "{'accountId':'%s','amount':5,'reference':'order 1'}", account)
        .expect(201);
    api().adjust(account, "-5", "the rest").expect(200);

    Answer captured = capture(id, "{'amount':'4','to':'%s'}", shop).expect(200);

    assertThat(field(captured.json(), "state", "amount", "captured", "to"))
        .isEqualTo("captured 5.00 4.00 " + shop);
    assertThat(get("/holds/" + id).body()).isEqualTo(captured.body());
    assertThat(state(account)).isEqualTo("1.00 held 0.00 v4");
    assertThat(field(changes(shop, "").get(0), "kind", "amount", "holdId", "reference"))
        .isEqualTo("capture 4.00 " + id + " order 1");
  }

  @Test
  default void aCaptureWithNoBodyTakesAllOfTheHold() {
    String account = open("10");
    api().send("POST", "/holds/" + hold(account, "10") + "/capture").expect(200);
    assertThat(state(account)).isEqualTo("0.00 held 0.00 v3");
  }

  @Test
  default void aBadCaptureLeavesTheHoldOpen() {
    String account = open("10");
    String id = hold(account, "5");
    refused(capture(id, "{'amount':'5.01'}"), Problem.CAPTURE_EXCEEDS_HOLD);
    refused(capture(id, "{'amount':'0'}"), Problem.ZERO_AMOUNT);
    refused(capture(id, "{'amount':'1.001'}"), Problem.AMOUNT_TOO_PRECISE);
    refused(capture(id, "{'amont':'1'}"), Problem.UNKNOWN_FIELD);
    refused(capture(id, "{'to':'nobody'}"), Problem.ACCOUNT_NOT_FOUND);
    refused(capture(id, "{'to':'%s'}", account), Problem.SAME_ACCOUNT);
    refused(capture(id, "{'to':'%s'}", open("0", "USD")), Problem.CURRENCY_MISMATCH);
    refused(send("POST", "/holds/" + id + "/void", "{'amount':'1'}"), Problem.UNKNOWN_FIELD);
    var form = BodyPublishers.ofString("amount=1");
    refused(
        api().send("POST", "/holds/" + id + "/capture", "application/x-www-form-urlencoded", form),
        Problem.INVALID_BODY);
    assertThat(state(account)).isEqualTo("10.00 held 5.00 v2");
  }

  /** As {@code curl -d} sends it. Were it taken for no body, all of the hold would be debited. */
  @Test
  default void aCapturesBodyCountsWhateverItsContentType() {
    String account = open("10");
    var body = BodyPublishers.ofString(json("{'amount':1}"));
    api()
        .send(
            "POST",
            "/holds/" + hold(account, "5") + "/capture",
            "application/x-www-form-urlencoded",
            body)
        .expect(200);
    assertThat(state(account)).isEqualTo("9.00 held 0.00 v3");
  }

  @Test
  default void aBadHoldStoresNothing() {
    String account = open("10");
    String id = newId();
    refused(hold(api(), id, account, "10.01"), Problem.INSUFFICIENT_FUNDS);
    refused(hold(api(), id, account, "-1"), Problem.NEGATIVE_AMOUNT);
    refused(hold(api(), id, "nobody", "1"), Problem.ACCOUNT_NOT_FOUND);
    refused(hold(api(), "-1", account, "1"), Problem.INVALID_HOLD_ID);
    for (long life : List.of(0L, -1L, Long.MAX_VALUE)) {
      refused(
          send(
              "PUT",
              "/holds/" + id,
              "{'accountId':'%s','amount':1,'expiresInSeconds':%d}",
              account,
              life),
          Problem.INVALID_BODY);
    }
    for (Answer answer : List.of(get("/holds/" + id), capture(id, "{}"), release(id))) {
      refused(answer, Problem.HOLD_NOT_FOUND);
    }
    hold(api(), id, account, "10").expect(201);
  }

  @Test
  default void aHoldEndsOnceAndOnlyTheSameEndingIsAReplay() {
    String account = open("10");
    String taken = hold(account, "5");
    String voided = hold(account, "5");
    Answer capture = capture(taken, "{}").expect(200);
    Answer release = release(voided).expect(200);

    assertThat(field(release.json(), "state")).isEqualTo("voided");
    assertReplays(capture(taken, "{'amount':'5.00'}"), capture);
    assertReplays(release(voided), release);
    for (Answer answer :
        List.of(
            capture(taken, "{'amount':4}"),
            capture(taken, "{'to':'%s'}", open("0")),
            release(taken),
            capture(voided, "{}"))) {
      refused(answer, Problem.HOLD_ENDED);
    }
    assertThat(state(account)).isEqualTo("5.00 held 0.00 v5");
  }

  @Test
  default void aRepeatAfterTheHoldEndedReservesNothingAgain() {
    String account = open("10");
    String id = newId();
    Answer first = hold(api(), id, account, "5").expect(201);
    release(id).expect(200);

    assertReplays(hold(other(), id, account, "5.0"), first);
    refused(hold(api(), id, account, "6"), Problem.IDEMPOTENCY_KEY_REUSED);
    refused(hold(api(), id, open("10"), "5"), Problem.IDEMPOTENCY_KEY_REUSED);
    refused(hold(ledger().as("shop"), id, account, "5"), Problem.IDEMPOTENCY_KEY_REUSED);
    assertThat(state(account)).isEqualTo("10.00 held 0.00 v3");
  }

  @Test
  default void anExpiryFiresOnceAndNeverEarly() {
    String account = open("10");
    String id = newId();
    Instant expiresAt = Instant.parse(field(holdFor(1, id, account, "5").json(), "expiresAt"));

    Waits.until(() -> field(get("/holds/" + id).json(), "state").equals("expired"));

    refused(capture(id, "{}"), Problem.HOLD_ENDED);
    refused(release(id), Problem.HOLD_ENDED);
    List<JsonNode> lines = changes(account, "?holdId=" + id);
    assertThat(fields(lines, "kind", "held")).containsExactly("expire 0.00", "hold 5.00");
    assertThat(Instant.parse(field(lines.get(0), "time"))).isAfterOrEqualTo(expiresAt);
    assertThat(state(account)).isEqualTo("10.00 held 0.00 v3");
  }

  @Test
  default void anAccountsOpenHoldsAreListedByIdAPageAtATime() {
    String account = open("10");
    String path = "/balance/" + account + "/holds";
    assertThat(get(path).body()).isEqualTo(json("{'holds':[]}"));
    for (String suffix : List.of("c", "a", "d", "b")) {
      hold(api(), account + suffix, account, "1").expect(201);
    }
    release(account + "b").expect(200);

    Answer first = get(path + "?limit=2");
    assertThat(fields(items(first, "holds"), "holdId"))
        .containsExactly(account + "a", account + "c");
    Answer second = get(path + "?limit=2&after=" + field(first.json(), "next"));
    assertThat(fields(items(second, "holds"), "holdId")).containsExactly(account + "d");
    assertThat(second.json().has("next")).isFalse();
    refused(get("/balance/nobody/holds"), Problem.ACCOUNT_NOT_FOUND);
  }
}
