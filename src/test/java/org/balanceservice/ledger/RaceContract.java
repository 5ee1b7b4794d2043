package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.balanceservice.ledger.accounts.Waits;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Requests that race, on two instances where there are two. */
interface RaceContract extends OnALedger {
  @Test
  default void holdsDebitsAndTransfersThatRaceForTheSameFundsNeverOverdraw() {
    String account = open("10");
    String payee = open("0");

    List<Answer> answers =
        race(
            30,
            (api, n) ->
                switch (n % 3) {
                  case 0 -> hold(api, account + n, account, "1");
                  case 1 -> api.adjust(account, "-1", "k" + n);
                  default -> transfer(api, account + n, leg(account, payee, "1"));
                });

    assertThat(answers)
        .filteredOn(answer -> answer.status() >= 300)
        .hasSize(20)
        .allSatisfy(answer -> refused(answer, Problem.INSUFFICIENT_FUNDS));
    assertThat(field(api().get(account).json(), "available", "version")).isEqualTo("0.00 11");
  }

  @Test
  default void concurrentCopiesCountOnceAndGetOneAnswer() {
    String a = open("10");
    String b = open("0");
    String id = newId();
    for (List<Answer> copies :
        List.of(
            race(8, (api, n) -> transfer(api, id, leg(a, b, "1"))),
            race(8, (api, n) -> hold(api, id, a, "2")),
            race(8, (api, n) -> api.send("POST", "/holds/" + id + "/capture")))) {
      assertThat(copies)
          .allSatisfy(copy -> assertThat(copy.body()).isEqualTo(copies.get(0).body()));
      assertThat(copies).filteredOn(copy -> copy.header("Idempotent-Replayed") == null).hasSize(1);
    }
    assertThat(state(a)).isEqualTo("7.00 held 0.00 v4");
  }

  /** They share no account, so no account's lock orders them. */
  @Test
  default void ofRequestsThatRaceForOneNameOneWins() {
    List<String> accounts = Stream.generate(() -> open("1")).limit(8).toList();
    String id = newId();
    for (List<Answer> answers :
        List.of(
            race(8, (api, n) -> hold(api, id, accounts.get(n), "0.5")),
            race(
                4,
                (api, n) -> transfer(api, id, leg(accounts.get(n), accounts.get(n + 4), "0.5"))))) {
      assertThat(answers)
          .filteredOn(answer -> answer.status() != 201)
          .hasSize(answers.size() - 1)
          .allSatisfy(answer -> refused(answer, Problem.IDEMPOTENCY_KEY_REUSED));
    }
    assertThat(accounts.stream().mapToLong(account -> api().get(account).version() - 1).sum())
        .isEqualTo(3);
  }

  @Test
  default void transfersInOppositeDirectionsDoNotDeadlock() {
    String a = open("100");
    String b = open("100");
    race(40, (api, n) -> transfer(api, a + n, n % 2 == 0 ? leg(a, b, "1") : leg(b, a, "2")))
        .forEach(answer -> answer.expect(201));
    assertThat(List.of(state(a), state(b)))
        .containsExactly("120.00 held 0.00 v41", "80.00 held 0.00 v41");
  }

  @Test
  default void ofACaptureAndAVoidThatRaceOneWins() {
    String account = open("10");
    race(10, (api, n) -> hold(api, account + n, account, "1").expect(201));

    List<Answer> answers =
        race(
            20,
            (api, n) ->
                api.send(
                    "POST", "/holds/" + account + n / 2 + (n % 2 == 0 ? "/capture" : "/void")));

    for (List<Answer> rivals : Lists.partition(answers, 2)) {
      assertThat(rivals).extracting(Answer::status).containsExactlyInAnyOrder(200, 422);
    }
    long captured = IntStream.range(0, 10).filter(n -> answers.get(2 * n).status() == 200).count();
    assertThat(state(account)).isEqualTo((10 - captured) + ".00 held 0.00 v21");
  }

  @Test
  default void aCaptureThatRacesTheExpiryCountsOnlyBeforeIt() {
    String account = open("12");
    List<Answer> captures =
        race(
            12,
            (api, n) -> {
              Instant end =
                  Instant.parse(field(holdFor(1, account + n, account, "1").json(), "expiresAt"));
              Duration wait = Duration.between(Instant.now(), end.plusMillis(40L * (n - 6)));
              Unchecked.sleep(wait.isNegative() ? Duration.ZERO : wait);
              return api.send("POST", "/holds/" + account + n + "/capture");
            });

    long captured = captures.stream().filter(answer -> answer.status() == 200).count();
    Waits.until(() -> state(account).equals((12 - captured) + ".00 held 0.00 v25"));
    refused(captures.get(11), Problem.HOLD_ENDED);
    for (int n = 0; n < 12; n++) {
      JsonNode ending = changes(account, "?holdId=" + account + n).get(0);
      Instant end = Instant.parse(field(get("/holds/" + account + n).json(), "expiresAt"));
      boolean inTime = Instant.parse(field(ending, "time")).isBefore(end);
      assertThat(field(ending, "kind")).isEqualTo(inTime ? "capture" : "expire");
      assertThat(captures.get(n).status()).isEqualTo(inTime ? 200 : 422);
    }
  }

  @Test
  default void asOfAgreesWithHistoryWhenCommitsOverlap() {
    String account = open("0");
    Map<Instant, Long> shown = new ConcurrentHashMap<>();

    race(
        12,
        (api, n) -> {
          for (int i = 0; i < 5; i++) {
            Instant now = Instant.now();
            Answer answer =
                n < 8 ? api.adjust(account, "1", n + "-" + i) : api.get(account + "?asOf=" + now);
            if (answer.status() == 503) {
              return answer;
            } else if (n >= 8) {
              shown.put(now, answer.version());
            }
          }
          return api.get(account);
        });

    List<Instant> times =
        fields(changes(account, ""), "time").stream().map(Instant::parse).toList();
    assertThat(times).hasSize(41).isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(shown)
        .isNotEmpty()
        .allSatisfy(
            (asked, version) ->
                assertThat(times)
                    .filteredOn(time -> !time.isAfter(asked))
                    .hasSize(version.intValue()));
  }

  @Test
  default void totalsAndTheAuditNeverSeeHalfATransfer() {
    String a = open("50", "CHF");
    String b = open("50", "CHF");
    race(
        8,
        (api, n) -> {
          Answer answer = null;
          for (int i = 0; i < 4; i++) {
            if (n == 0) {
              assertThat(audit()).isEmpty();
              answer = get("/admin/totals").expect(200);
              assertThat(field(answer.json().at("/totals/CHF"), "accounts", "balance"))
                  .isEqualTo("2 100.00");
            } else {
              answer = transfer(api, a + n + "-" + i, leg(a, b, "1"));
              if (answer.status() == 503) {
                break;
              }
            }
          }
          return answer;
        });
    assertThat(state(b)).isEqualTo("78.00 held 0.00 v29");
  }
}
