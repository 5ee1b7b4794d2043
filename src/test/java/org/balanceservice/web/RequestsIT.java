package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.web.Client.adjust;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.open;
import static org.balanceservice.web.Client.put;
import static org.balanceservice.web.Client.raw;
import static org.balanceservice.web.Client.refused;

import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Unusual and malformed requests, and who is served when no keys are set. */
class RequestsIT {
  private static final int MIB = 1 << 20;

  private static final Instance service = Plain.SERVICE;

  private final Api api = service.api();
  private final int port = service.port();

  @ParameterizedTest
  @CsvSource({
    "GET, /balance/a:1",
    "GET, /balance/a%3A1",
    "GET, /balance/%61:1",
    "HEAD, /balance/a:1"
  })
  void everySpellingOfAReadGetsTheSameAnswerAnd304(String method, String path) {
    Answer written = api.put("a:1", "1");
    api.get("a:1").expect(200);
    String tag = written.header("ETag");
    Answer read = raw(port, method + " " + path).expect(200);
    assertThat(read.body()).isEqualTo(method.equals("HEAD") ? "" : written.body());
    assertThat(read.header("Content-Length")).isEqualTo("" + written.body().length());
    assertThat(read.headers().allValues("ETag")).containsExactly(tag);

    for (String held : List.of(tag, "W/" + tag, "\"0\", " + tag, "*")) {
      Answer unchanged = raw(port, method + " " + path, "If-None-Match: " + held).expect(304);
      assertThat(unchanged.body()).isEmpty();
      assertThat(unchanged.headers().allValues("ETag")).containsExactly(tag);
      assertThat(unchanged.tier()).isEqualTo("near");
    }
    raw(port, method + " " + path, "If-None-Match: \"0\"").expect(200);
    raw(port, method + " " + path, "If-None-Match: garbage").expect(200);
  }

  @ParameterizedTest
  @CsvSource({"w:1, w:1, false", "w:2, w%3A2, false", "w:3, w:3, true"})
  void everySpellingOfAWriteGetsTheSameAnswer(String id, String spelt, boolean expectsContinue) {
    Api client = expectsContinue ? api.expectingContinue() : api;

    Answer created = client.put(spelt, "5").expect(201);
    Answer adjusted = client.adjust(spelt, "-2", "once").expect(200);
    Answer replayed = client.adjust(spelt, "-2", "once").expect(200);

    assertThat(created.header("Location")).isEqualTo("/balance/" + id);
    assertThat(created.headers().allValues("ETag"))
        .singleElement()
        .asString()
        .matches("\"1-[0-9a-f]+\"");
    assertThat(adjusted.balance()).isEqualTo("3.00");
    assertThat(adjusted.body()).isEqualTo(replayed.body()).isEqualTo(api.get(id).body());
    assertThat(replayed.header("Idempotent-Replayed")).isEqualTo("true");
    client.adjust(spelt, "-4", "overdraft").expect(422);
  }

  @Test
  void everyEndpointRefusesAParameterThatItDoesNotKnow() {
    String id = open(api, "5");
    String debit = "/balance/" + id + "/adjustments?dryRun=true";
    Answer answer = api.with("Idempotency-Key", "k").send("POST", debit, "{\"amount\":-5}");
    assertThat(refused(answer, Problem.INVALID_PARAMETER)).contains("dryRun");
    assertThat(api.get(id).balance()).isEqualTo("5.00");

    var operations = new Description(api.send("GET", "/v3/api-docs").json()).operations();
    assertThat(operations).contains("GET /balance/{id}", "POST /admin/cache/flush");
    for (String operation : operations) {
      Answer unknown = raw(port, operation.replaceAll("\\{\\w+}", id) + "?surprise=1");
      assertThat(refused(unknown, Problem.INVALID_PARAMETER)).as(operation).contains("surprise");
    }
  }

  @Test
  void aReadAppliesOrRefusesIfMatch() {
    String path = "/balance/" + open(api, "5");
    Api stale = api.with("If-Match", "\"9\"");
    refused(stale.send("GET", path), Problem.PRECONDITION_FAILED);
    refused(stale.send("GET", path + "?asOf=" + Instant.now()), Problem.PRECONDITION_FAILED);
    refused(stale.send("GET", path + "/history"), Problem.INVALID_HEADER);
    refused(stale.batch("1"), Problem.INVALID_HEADER);
  }

  @Test
  void aBodyIsRefusedWhereNoneIsTaken() {
    String path = "/balance/" + open(api, "0");
    refused(api.send("DELETE", path, "{\"version\":7}"), Problem.UNKNOWN_FIELD);
    api.send("DELETE", path, "{ }").expect(204);
  }

  @Test
  void aHeadThatFailsHasNoBody() {
    assertThat(raw(port, "HEAD /balance/nobody").expect(404).body()).isEmpty();
    assertThat(raw(port, "HEAD /balance/nobody", "Via: proxy").expect(403).body()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-1",
        "",
        "42/",
        "/42",
        "42;x=1",
        "-1.5",
        "_-_",
        "a%21b",
        "%E8%B4%A6",
        "a%0Ab",
        "%22%3Cb%3E",
        "1234567890123456789012345678901234567890123456789012345678901234"
            + "12345678901234567890123456789012345678901234567890123456789012345"
      })
  void anIdThatBreaksTheRuleGets400AndTouchesNoTier(String id) {
    var reads = api.status().get("reads");
    var writes = api.status().get("writes");
    for (Answer answer :
        List.of(
            api.get(id),
            api.put(id, "1"),
            api.delete(id),
            api.adjust(id, "1", "k"),
            api.history(id),
            api.batch("1", id))) {
      refused(answer, Problem.INVALID_ACCOUNT_ID);
    }
    assertThat(api.status().get("reads")).isEqualTo(reads);
    assertThat(api.status().get("writes")).isEqualTo(writes);
  }

  @ParameterizedTest
  @CsvSource({
    "GET /balance, INVALID_PARAMETER",
    "GET /balance?ids=%zz, INVALID_PARAMETER",
    "GET /balance?ids=%ff, INVALID_PARAMETER",
    "GET /balance?ids=1&=2, INVALID_PARAMETER",
    "GET /balance/1?dryRun=true, INVALID_PARAMETER",
    "GET /balance/1?asOf=, INVALID_PARAMETER",
    "GET /balance?ids=1&asOf=2027-01-01T00:00:00Z, INVALID_PARAMETER",
    "GET /balance/1/history?limit=1&limit=2, INVALID_PARAMETER",
    "GET /balance/1/history?limit=, INVALID_PARAMETER",
    "GET /balance?ids=, INVALID_ACCOUNT_ID",
    "GET /balance/1/history?limit=0, INVALID_PARAMETER",
    "GET /balance/1/history?limit=1001, INVALID_PARAMETER",
    "GET /balance/1/history?limit=ten, INVALID_PARAMETER",
    "GET /balance/1/history?limit=%, INVALID_PARAMETER",
    "GET /balance/1/history?before=0, INVALID_PARAMETER",
    "GET /balance/1/history?before=99999999999999999999, INVALID_PARAMETER",
    "GET /admin/warm-up/first, INVALID_PARAMETER",
    "GET /admin/warm-up/%20, MALFORMED_REQUEST",
    "GET /balance/%zz, MALFORMED_REQUEST",
    "GET /balance/%ff, MALFORMED_REQUEST",
    "GET /balance/a%00, MALFORMED_REQUEST",
    "GET /balance/a%2Fb, MALFORMED_REQUEST",
    "GET /balance/a b, MALFORMED_REQUEST",
    "GET /balance/{id}, MALFORMED_REQUEST",
    "GET /../balance/1, MALFORMED_REQUEST",
    "GET /admin/status;x, MALFORMED_REQUEST",
    "GET /nothing, NOT_FOUND",
    "POST /nothing, NOT_FOUND",
    "GET /error, NOT_FOUND",
    "GET /balance/1/nothing, NOT_FOUND",
    "GET /admin/status/, NOT_FOUND",
    "GET /console/nothing.js, NOT_FOUND",
    "GET /swagger-ui/nothing.js, NOT_FOUND",
    "GET /actuator, NOT_FOUND",
    "GET /actuator/env, NOT_FOUND",
    "GET /actuator/info, NOT_FOUND",
    "GET /actuator/metrics, NOT_FOUND",
    "GET /actuator/heapdump, NOT_FOUND",
    "GET /actuator/health/db, NOT_FOUND",
    "POST /actuator/shutdown, NOT_FOUND",
    "POST /balance/1, METHOD_NOT_ALLOWED",
    "PATCH /balance, METHOD_NOT_ALLOWED",
    "BREW /balance/1, METHOD_NOT_ALLOWED",
    "TRACE /balance/1, METHOD_NOT_ALLOWED",
    "GET /balance/1/adjustments, METHOD_NOT_ALLOWED",
    "GET /admin/cache/flush, METHOD_NOT_ALLOWED",
    "POST /, METHOD_NOT_ALLOWED"
  })
  void aBadRequestLineGetsItsProblem(String request, Problem problem) {
    Answer answer = raw(port, request);
    refused(answer, problem);
    if (problem == Problem.METHOD_NOT_ALLOWED) {
      assertThat(answer.header("Allow")).isNotBlank();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                       | INVALID_BODY     | JSON object
          100                                      | INVALID_BODY     | JSON object
          [{'balance':1}]                          | INVALID_BODY     | JSON object
          balance=1                                | INVALID_BODY     | not valid JSON
          {'balance':1                             | INVALID_BODY     | not valid JSON
          {'balance':NaN}                          | INVALID_BODY     | not valid JSON at line 1, column 1
          {'balance':1}{'balance':2}               | INVALID_BODY     | goes on
          {'balance':1,'balance':2}                | INVALID_BODY     | balance
          {}                                       | INVALID_BODY     | balance
          {'balance':null}                         | INVALID_BODY     | balance
          {'balance':{'amount':1}}                 | INVALID_BODY     | balance
          {'balance':[[[[1]]]]}                    | INVALID_BODY     | balance
          {'balance':1,'currency':156}             | INVALID_BODY     | currency
          {'balance':1,'version':1.5}              | INVALID_BODY     | version
          {'balance':1,'version':99999999999999999999} | INVALID_BODY | version
          {'balance':1,'curency':'USD'}            | UNKNOWN_FIELD    | curency
          {'balanse':1}                            | UNKNOWN_FIELD    | balanse
          {'balance':true}                         | INVALID_AMOUNT   | balance
          {'balance':'1,000.00'}                   | INVALID_AMOUNT   | 1,000.00
          {'balance':''}                           | INVALID_AMOUNT   | not an amount
          {'balance':'１００'}                      | INVALID_AMOUNT   | １００
          {'balance':1,'currency':'RMB'}           | INVALID_CURRENCY | RMB
          {'balance':1,'currency':'EUr'}           | INVALID_CURRENCY | EUr
          {'balance':1,'currency':'XAU'}           | INVALID_CURRENCY | XAU
          """)
  void aBadBodyIsRefusedWithItsCauseAndCreatesNothing(String body, Problem problem, String cause) {
    String id = newId();
    assertThat(refused(put(api, id, body), problem)).contains(cause);
    api.get(id).expect(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{'ids':['1'],'recent':1}", "{'recent':0}", "{'ids':[1]}"})
  void aWarmUpThatNamesNoClearSetIsRefused(String body) {
    refused(api.send("POST", "/admin/warm-up", Client.json(body)), Problem.INVALID_BODY);
  }

  @Test
  void aReferenceThatCouldNotBeStoredAsItIsIsRefused() {
    String id = open(api, "1");
    for (String reference : List.of("x".repeat(256), "a\\u0000b", "a\\u001bb", "\\ud800")) {
      refused(
          adjust(api, id, "k", "{'amount':1,'reference':'" + reference + "'}"),
          Problem.INVALID_BODY);
    }
  }

  @Test
  void aBodyThatIsNotUtf8OrDoesNotArriveWholeIsRefused() {
    String id = open(api, "1");
    String body = "{\"amount\":1,\"reference\":\"café\"}";
    refused(
        api.with("Idempotency-Key", "k")
            .send(
                "POST",
                "/balance/" + id + "/adjustments",
                "application/json",
                BodyPublishers.ofString(body, StandardCharsets.ISO_8859_1)),
        Problem.INVALID_BODY);
    String put = "PUT /balance/" + id;
    refused(
        raw(port, put, List.of("Content-Length: 99"), "{\"balance\":2}"),
        Problem.MALFORMED_REQUEST);
    refused(
        raw(port, put, List.of("Transfer-Encoding: chunked"), "zz\r\n{\"balance\":2}"),
        Problem.MALFORMED_REQUEST);
    assertThat(api.get(id).version()).isEqualTo(1);
  }

  @Test
  void aJsonBodyMayHaveOneMibWhetherDeclaredOrChunked() {
    String path = "/balance/" + open(api, "1");
    BodyPublisher most = padded(MIB);
    BodyPublisher more = padded(MIB + 1);
    String type = "application/json";
    api.send("PUT", path, type, most).expect(200);
    api.send("PUT", path, type, BodyPublishers.fromPublisher(most)).expect(200);
    refused(api.send("PUT", path, type, more), Problem.TOO_LARGE);
    refused(api.send("PUT", path, type, BodyPublishers.fromPublisher(more)), Problem.TOO_LARGE);
    refused(api.send("PUT", path, type, padded(20 * MIB)), Problem.TOO_LARGE);
    refused(raw(port, "PUT " + path, "Content-Length: 99999999999"), Problem.TOO_LARGE);
    assertThat(api.send("GET", path).version()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "Accept, text/html",
    "Accept, application/yaml",
    "Accept, garbage",
    "Accept, */*;q=x",
    "Accept-Language, ;;;",
    "Content-Type, application/x-www-form-urlencoded",
    "Content-Type, multipart/form-data",
    "Content-Type, application/json;charset=nothing",
    "Content-Type, */*",
    "Content-Type, garbage",
    "If-Modified-Since, yesterday",
    "Range, bytes=0-1",
    "Cache-Control, max-stale=soon"
  })
  void anOddHeaderChangesNoAnswer(String name, String value) {
    Api odd = api.with(name, value).with("Idempotency-Key", "k");
    String type = name.equals("Content-Type") ? value : "application/json";
    String id = open(api, "1");
    BodyPublisher amount = BodyPublishers.ofString("{\"amount\":1}");
    for (Answer answer :
        List.of(
            odd.send("POST", "/balance/" + id + "/adjustments", type, amount).expect(200),
            odd.get(id).expect(200),
            odd.batch(id).expect(200),
            odd.history(id).expect(200),
            odd.send("GET", "/admin/status").expect(200))) {
      assertThat(answer.header("Content-Type")).isEqualTo("application/json");
      assertThat(answer.json().isObject()).isTrue();
    }
    refused(odd.get("-1"), Problem.INVALID_ACCOUNT_ID);
    refused(odd.send("GET", "/nothing"), Problem.NOT_FOUND);
  }

  @Test
  void aWarmUpThatWasStartedIsNotRefusedForItsAcceptHeader() {
    Answer started = api.with("Accept", "text/html").send("POST", "/admin/warm-up", "{\"ids\":[]}");
    assertThat(started.expect(202).header("Location"))
        .endsWith(started.json().get("id").asString());
  }

  @Test
  void aPageThatCannotMeetTheAcceptHeaderGetsAProblem() {
    for (String path : List.of("/", "/actuator/prometheus", "/v3/api-docs")) {
      refused(api.with("Accept", "image/png").send("GET", path), Problem.NOT_ACCEPTABLE);
    }
  }

  @Test
  void aHeaderThatCannotBeReadIsRefused() {
    String delete = "DELETE /balance/" + open(api, "0");
    refused(raw(port, delete, "Idempotency-Key:"), Problem.INVALID_HEADER);
    refused(raw(port, delete, "Idempotency-Key: clé"), Problem.INVALID_HEADER);
    refused(raw(port, delete, "Idempotency-Key: a", "Idempotency-Key: a"), Problem.INVALID_HEADER);
    refused(raw(port, delete, "If-Match:"), Problem.INVALID_HEADER);
    refused(raw(port, delete, "If-Match : \"9\""), Problem.MALFORMED_REQUEST);
    refused(raw(port, delete, "Transfer-Encoding: zip"), Problem.MALFORMED_REQUEST);
    refused(raw(port, delete, "Expect: much"), Problem.MALFORMED_REQUEST);
    refused(
        raw(port, delete, "If-None-Match: \"9\"", "If-None-Match: \"1\""),
        Problem.PRECONDITION_FAILED);
    refused(api.with("Padding", "x".repeat(50_000)).get("1"), Problem.MALFORMED_REQUEST);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Host: example.test",
        "Host: localhost.example.test",
        "Host: 127.0.0.1.example.test",
        "Host: 192.0.2.1:8080",
        "Forwarded: for=192.0.2.1",
        "X-Forwarded-For: 127.0.0.1",
        "X-Forwarded-Host: localhost",
        "X-Real-IP: 192.0.2.1",
        "Via: 1.1 proxy",
        "Origin: http://example.test",
        "Origin: http://localhost:3000",
        "Origin: null"
      })
  void withNoKeysARequestFromElsewhereIsRefused(String header) {
    for (String request : List.of("GET /balance/1", "POST /admin/cache/flush", "GET /")) {
      refused(raw(port, request, header), Problem.LOOPBACK_ONLY);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "LOCALHOST:8080", "127.0.0.1:8080", "[::1]:8080"})
  void withNoKeysALoopbackNameAndItsOwnPagesAreServed(String host) {
    String id = open(api, "1");
    Answer answer = raw(port, "GET /balance/" + id, "Host: " + host, "Origin: http://" + host);
    assertThat(answer.expect(200).balance()).isEqualTo("1.00");
  }

  private static BodyPublisher padded(int bytes) {
    String json = "{\"balance\":2}";
    return BodyPublishers.ofString(" ".repeat(bytes - json.length()) + json);
  }
}
