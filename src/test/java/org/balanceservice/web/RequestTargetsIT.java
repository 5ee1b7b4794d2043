package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.raw;
import static org.balanceservice.web.Client.refused;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the web server lets through in a path and a query. */
class RequestTargetsIT {
  private final int port = Plain.SERVICE.port();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /balance/nobody|1",
        "GET /balance/nobody|1/history?limit=1",
        "GET /balance?ids=nobody|1,nobody|2",
        "GET /accounts?prefix=nobody|",
        "GET /transfers/nothing|1",
        "POST /holds/nothing|1/void",
        "DELETE /balance/nobody|1"
      })
  void aBarAsCurlSendsItMeansTheSameAsItsEscape(String request) {
    Answer escaped = raw(port, request.replace("|", "%7C"));
    assertThat(escaped.status()).isIn(200, 404);
    assertThat(raw(port, request).expect(escaped.status()).body()).isEqualTo(escaped.body());
  }

  @ParameterizedTest
  @ValueSource(strings = {"/balance/a^b", "/balance/a|b^c", "/balance/a|{b}", "/balance/a|b%2Fc"})
  void otherCharactersThatAPathMayNotHaveAreRefused(String path) {
    refused(raw(port, "GET " + path), Problem.MALFORMED_REQUEST);
  }

  @Test
  void theLongestBatchFitsBesideALargeTokenWithEveryCharacterEscaped() {
    String ids =
        IntStream.range(100, 200)
            .mapToObj(n -> "x".repeat(125) + n)
            .collect(Collectors.joining(","));
    String escaped = ids.chars().mapToObj("%%%02X"::formatted).collect(Collectors.joining());
    Answer answer =
        raw(
            port,
            "GET /balance?ids=" + escaped,
            "Authorization: Bearer " + "t".repeat(8 << 10),
            "Cookie: " + "c".repeat(1 << 10));

    assertThat(answer.expect(200).body()).contains("x".repeat(125) + 199);
  }

  @Test
  void largerHeadersAreRefusedWithTheLimit() {
    Answer answer = raw(port, "GET /balance/1", "Padding: " + "x".repeat(48 << 10));
    assertThat(refused(answer, Problem.MALFORMED_REQUEST)).contains("48 KiB");
  }
}
