package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.web.Client.adjust;
import static org.balanceservice.web.Client.json;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.open;
import static org.balanceservice.web.Client.put;
import static org.balanceservice.web.Client.raw;
import static org.balanceservice.web.Client.refused;

import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.PostgresServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TcpProxy;
import org.balanceservice.testing.TestDatabase;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.json.JsonMapper;

/** Holds real answers against the served description. */
class OpenApiIT {
  private static final String GET = "GET /balance/{id}";
  private static final String PUT = "PUT /balance/{id}";
  private static final String DELETE = "DELETE /balance/{id}";
  private static final String ADJUST = "POST /balance/{id}/adjustments";
  private static final String HISTORY = "GET /balance/{id}/history";
  private static final String BATCH = "GET /balance";
  private static final String IMPORT = "POST /admin/import";
  private static final String WARM_UP = "POST /admin/warm-up";
  private static final String PROGRESS = "GET /admin/warm-up/{job}";
  private static final String STATUS = "GET /admin/status";
  private static final String OPEN = "POST /balance";
  private static final String PATCH = "PATCH /balance/{id}";
  private static final String TRANSFER = "PUT /transfers/{id}";
  private static final String HOLD = "PUT /holds/{id}";
  private static final String CAPTURE = "POST /holds/{id}/capture";
  private static final String VOID = "POST /holds/{id}/void";
  private static final String CURRENCY = "PUT /admin/currencies/{code}";
  private static final String MONITOR_KEY = newId();

  private static final TestDatabase database = PostgresServer.shared().newDatabase();
  private static final TcpProxy link = TcpProxy.to(database.server().port());
  private static final ServiceContext service = Setup.of(database.through(link)).start();
  private static final ServiceContext guarded =
      Setup.of()
          .set("server.address", "127.0.0.1")
          .set("balance.api-keys.monitor", MONITOR_KEY)
          .set("balance.rate-limit", 1)
          .start();
  private static final Api api = service.api();
  private static final Description description =
      new Description(guarded.api().send("GET", "/v3/api-docs").expect(200).json());

  private final Set<String> seen = new TreeSet<>();

  @AfterAll
  static void stop() {
    guarded.close();
    service.close();
    link.close();
    database.close();
  }

  @Test
  void everyMappedEndpointIsDescribedAndNoOther() {
    Set<String> mapped = new TreeSet<>();
    service
        .context()
        .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
        .getHandlerMethods()
        .forEach(
            (mapping, handler) -> {
              if (handler.getBeanType().getName().startsWith("org.balanceservice.")) {
                for (var method : mapping.getMethodsCondition().getMethods()) {
                  mapping.getPatternValues().forEach(path -> mapped.add(method + " " + path));
                }
              }
            });
    assertThat(description.operations()).isEqualTo(mapped);
  }

  @Test
  void everyErrorCodeIsDescribedAndInTheManual() throws IOException {
    assertThat(description.errorCodes())
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Problem.values()).map(Problem::code).toList());
    String manual = Files.readString(Path.of("docs/api.md"));
    for (Problem problem : Problem.values()) {
      assertThat(manual).contains("| %d | `%s` |".formatted(problem.status(), problem.code()));
    }
  }

  @Test
  void everyOperationIsInTheManual() throws IOException {
    String manual = Files.readString(Path.of("docs/api.md"));
    assertThat(description.operations())
        .allSatisfy(
            operation ->
                assertThat(manual).containsAnyOf("`" + operation + "`", "`" + operation + "?"));
  }

  @Test
  void everyDescribedSuccessHappensAsDescribed() {
    String id = newId();
    String path = "/balance/" + id;
    Api keyed = api.with("Idempotency-Key", "k");
    check(PUT, send(api, PUT, path, "{'balance':'5','currency':'KWD'}"));
    check(PUT, send(api, PUT, path, api.get(id).body()));
    check(GET, api.get(id));
    check(GET, api.with("If-None-Match", "*").get(id));
    check(BATCH, api.batch(id, "nobody"));
    for (int repeat = 0; repeat < 2; repeat++) {
      check(ADJUST, send(keyed, ADJUST, path + "/adjustments", "{'amount':'-5','reference':'r'}"));
    }
    check(DELETE, api.delete(id));
    check(HISTORY, api.history(id));
    check(IMPORT, importing("accountId,balance\nimported,1\n"));
    check(HISTORY, api.history("imported"));
    check("GET /admin/export", api.send("GET", "/admin/export"));
    check(WARM_UP, send(api, WARM_UP, "/admin/warm-up", "{'ids':['imported']}"));
    Answer warmUp = send(api, WARM_UP, "/admin/warm-up", "{'recent':10}");
    check(PROGRESS, api.send("GET", warmUp.header("Location")));
    check("POST /admin/cache/flush", api.send("POST", "/admin/cache/flush"));
    for (int repeat = 0; repeat < 2; repeat++) {
      check(CURRENCY, send(api, CURRENCY, "/admin/currencies/PTS", "{'decimals':0}"));
      check(OPEN, send(api, OPEN, "/balance", "{'accountId':'payer'}"));
    }
    check(PATCH, send(api, PATCH, "/balance/payer", "{'creditLimit':'50'}"));
    check(TRANSFER, send(api, TRANSFER, "/transfers/t", leg("payer", "imported", "5")));
    for (String hold : List.of("taken", "released", "open")) {
      check(HOLD, send(api, HOLD, "/holds/" + hold, "{'accountId':'payer','amount':'5'}"));
    }
    check(CAPTURE, send(api, CAPTURE, "/holds/taken/capture", "{'amount':'4','to':'imported'}"));
    check(VOID, api.send("POST", "/holds/released/void"));
    String operations =
        "{'operations':[{'open':{'accountId':'payer'}},{'void':{'holdId':'taken'}}]}";
    check("POST /batch", send(api, "POST /batch", "/batch", operations));
    check(HISTORY, api.history("payer"));
    check(GET, api.send("GET", "/balance/payer?asOf=" + Instant.now()));
    check("GET /transfers/{id}", api.send("GET", "/transfers/t"));
    check(TRANSFER, send(api, TRANSFER, "/transfers/r", "{'reverses':'t','metadata':{'a':'b'}}"));
    String step = "{'legs':[{'hold':'open','to':'imported','amount':'1'}]}";
    check(TRANSFER, send(api, TRANSFER, "/transfers/step", step));
    check("GET /transfers", api.send("GET", "/transfers?limit=2"));
    Map.of("/balance/{id}/metadata", "payer", "/transfers/{id}/metadata", "t")
        .forEach(
            (route, owner) -> {
              String metadata = route.replace("{id}", owner);
              check("PUT " + route, send(api, "PUT " + route, metadata, "{'order':'7'}"));
              check("GET " + route, api.send("GET", metadata));
            });
    check("GET /holds/{id}", api.send("GET", "/holds/taken"));
    for (String operation :
        List.of(
            STATUS,
            "GET /admin/fleet",
            "GET /caller",
            "GET /accounts",
            "GET /currencies",
            "GET /balance/{id}/holds",
            "GET /balance/{id}/statement",
            "GET /admin/totals",
            "POST /admin/audit")) {
      check(operation, exchange(operation, "payer", "").answer);
    }
    assertThat(seen).isEqualTo(description.successes());
  }

  /** Only a defect causes an internal error. The others left out have tests of their own. */
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"INTERNAL_ERROR", "NO_LEASE", "DATABASE_UNAVAILABLE", "ISSUER_UNAVAILABLE"})
  void anErrorHappensAsDescribed(Problem problem) throws SQLException {
    Exchange exchange = provoke(problem, open(api, "1"));
    refused(exchange.answer, problem);
    check(exchange.operation, exchange.answer);
  }

  @Test
  void anOutageIsAnsweredAsDescribedAndMaxStaleGetsAValueWithItsAge() {
    String id = open(api, "1");
    api.get(id).expect(200);
    link.refuse();
    try {
      Answer unleased = until(503, () -> api.get(id));
      refused(unleased, Problem.NO_LEASE);
      check(GET, unleased);
      Answer stale = api.with("Cache-Control", "max-stale=600").get(id).expect(200);
      assertThat(Long.parseLong(stale.header("Age"))).isBetween(1L, 600L);
      assertThat(stale.balance()).isEqualTo("1.00");
      check(GET, stale);
      refused(api.with("Cache-Control", "max-stale=0").get(id), Problem.NO_LEASE);
      Answer write = api.put(id, "2");
      refused(write, Problem.DATABASE_UNAVAILABLE);
      check(PUT, write);
      assertThat(api.isReady()).isTrue();
    } finally {
      link.restore();
      until(200, () -> api.put(id, "2"));
      until(200, () -> api.get(id));
      until(200, () -> api.history(id));
      until(204, () -> api.send("POST", "/admin/cache/flush"));
    }
  }

  @Test
  void anAnswerThatDiffersFromTheDescriptionIsNoticed() {
    Answer good = api.get(open(api, "1"));
    Answer missing = api.get("nobody");
    for (Answer bad :
        List.of(
            new Answer(200, good.headers(), good.body().replace("\"1.00\"", "1.00")),
            new Answer(200, missing.headers(), good.body()),
            new Answer(201, good.headers(), good.body()),
            new Answer(404, missing.headers(), missing.body().replace("account_not", "never")))) {
      assertThatThrownBy(() -> check(GET, bad)).isInstanceOf(AssertionError.class);
    }
  }

  @Test
  void theApiPageLoadsWithoutAKeyAndNamesNoOtherSite() {
    Api anyone = guarded.api();
    String page = anyone.send("GET", "/swagger-ui.html").expect(302).header("Location");
    assertThat(page).isEqualTo("/swagger-ui/index.html");
    for (String path :
        List.of(page, "/swagger-ui/swagger-initializer.js", "/v3/api-docs/swagger-config")) {
      assertThat(anyone.send("GET", path).expect(200).body())
          .doesNotContainPattern("https?://(?!127\\.0\\.0\\.1)");
    }
  }

  private record Exchange(String operation, Answer answer) {}

  private static Exchange provoke(Problem problem, String id) throws SQLException {
    Api monitor = guarded.api().withKey(MONITOR_KEY);
    return switch (problem) {
      case INVALID_ACCOUNT_ID -> new Exchange(GET, api.get("-1"));
      case INVALID_AMOUNT -> new Exchange(PUT, api.put(id, "much"));
      case INVALID_CURRENCY ->
          new Exchange(PUT, put(api, newId(), "{'balance':1,'currency':'RMB'}"));
      case INVALID_BODY -> new Exchange(PUT, put(api, id, "{"));
      case UNKNOWN_FIELD -> new Exchange(ADJUST, adjust(api, id, "k", "{'balance':1}"));
      case INVALID_HEADER -> new Exchange(DELETE, api.with("If-Match", "1").delete(id));
      case INVALID_PARAMETER -> new Exchange(BATCH, api.send("GET", "/balance"));
      case IDEMPOTENCY_KEY_REQUIRED ->
          new Exchange(ADJUST, api.send("POST", "/balance/" + id + "/adjustments", "{}"));
      case TOO_MANY_IDS ->
          new Exchange(BATCH, api.batch(Collections.nCopies(101, "1").toArray(String[]::new)));
      case MALFORMED_REQUEST -> new Exchange(GET, raw(service.port(), "GET /balance/%zz"));
      case UNAUTHORIZED -> new Exchange(GET, guarded.api().get(id));
      case INSUFFICIENT_SCOPE -> new Exchange(GET, monitor.get(id));
      case LOOPBACK_ONLY -> new Exchange(GET, api.with("X-Forwarded-For", "192.0.2.1").get(id));
      case ACCOUNT_NOT_FOUND -> new Exchange(GET, api.get("nobody"));
      case NOT_FOUND -> new Exchange(PROGRESS, api.send("GET", "/admin/warm-up/" + newId()));
      case METHOD_NOT_ALLOWED -> new Exchange(PUT, api.send("POST", "/balance/" + id));
      case NOT_ACCEPTABLE ->
          new Exchange(STATUS, api.with("Accept", "image/png").send("GET", "/actuator/prometheus"));
      case PRECONDITION_FAILED -> new Exchange(PUT, api.with("If-None-Match", "*").put(id, "1"));
      case TOO_LARGE -> new Exchange(PUT, api.put(id, "1".repeat(1 << 20)));
      case UNSUPPORTED_MEDIA_TYPE ->
          new Exchange(IMPORT, api.with("Content-Encoding", "gzip").send("POST", "/admin/import"));
      case AMOUNT_TOO_PRECISE -> new Exchange(ADJUST, api.adjust(id, "0.001", "k"));
      case AMOUNT_TOO_LARGE -> new Exchange(PUT, api.put(id, "1e18"));
      case NEGATIVE_BALANCE -> new Exchange(PUT, api.put(id, "-1"));
      case ZERO_AMOUNT -> new Exchange(ADJUST, api.adjust(id, "0", "k"));
      case INSUFFICIENT_FUNDS -> new Exchange(ADJUST, api.adjust(id, "-2", "k"));
      case CURRENCY_MISMATCH -> new Exchange(PUT, put(api, id, "{'balance':1,'currency':'USD'}"));
      case BALANCE_NOT_ZERO -> new Exchange(DELETE, api.delete(id));
      case IDEMPOTENCY_KEY_REUSED -> {
        api.adjust(id, "1", "k").expect(200);
        yield new Exchange(ADJUST, api.adjust(id, "2", "k"));
      }
      case IMPORT_REJECTED -> new Exchange(IMPORT, importing("accountId,balance\n1,much\n"));
      case RATE_LIMITED ->
          new Exchange(STATUS, until(429, () -> monitor.send("GET", "/admin/status")));
      case OVERLOADED -> new Exchange(WARM_UP, tooManyWarmUps());
      case ACCOUNT_BUSY -> new Exchange(PUT, whileLocked(id, () -> api.put(id, "2")));
      case DATABASE_REFUSED -> new Exchange(DELETE, deletingAReferencedAccount());
      case INVALID_TRANSFER_ID -> exchange(TRANSFER, "-1", leg(id, "b", "1"));
      case INVALID_HOLD_ID -> exchange(VOID, "-1", "{}");
      case TRANSFER_NOT_FOUND -> exchange("GET /transfers/{id}", id, "");
      case HOLD_NOT_FOUND -> exchange(VOID, id, "{}");
      case NEGATIVE_AMOUNT -> exchange(PATCH, id, "{'creditLimit':-1}");
      case SAME_ACCOUNT -> exchange(TRANSFER, id, leg(id, id, "1"));
      case TERMS_MISMATCH -> exchange(PUT, id, "{'balance':1,'frozen':true}");
      case CURRENCY_EXISTS -> exchange(CURRENCY, "CNY", "{'decimals':3}");
      case ACCOUNT_FROZEN -> {
        exchange(PATCH, id, "{'frozen':true}").answer.expect(200);
        yield new Exchange(ADJUST, api.adjust(id, "1", "k"));
      }
      case OPEN_HOLDS -> exchange(DELETE, withHold(id), "");
      case CAPTURE_EXCEEDS_HOLD -> exchange(CAPTURE, withHold(id), "{'amount':2}");
      case REVERSAL_EXCEEDS_TRANSFER -> {
        String payee = open(api, "1");
        exchange(TRANSFER, id, leg(id, payee, "1")).answer.expect(201);
        String back = leg(payee, id, "2").replaceFirst("\\{", "{'reverses':'" + id + "',");
        yield exchange(TRANSFER, payee, back);
      }
      case HOLD_ENDED -> {
        exchange(VOID, withHold(id), "{}").answer.expect(200);
        yield exchange(CAPTURE, id, "{}");
      }
      case INTERNAL_ERROR, NO_LEASE, DATABASE_UNAVAILABLE, ISSUER_UNAVAILABLE ->
          throw new AssertionError(problem);
    };
  }

  private static Exchange exchange(String operation, String id, String body) {
    String[] request = operation.replaceAll("\\{\\w+}", id).split(" ", 2);
    return new Exchange(operation, api.send(request[0], request[1], json(body)));
  }

  /** Places a hold that has the account's own id. */
  private static String withHold(String id) {
    exchange(HOLD, id, "{'accountId':'" + id + "','amount':1}").answer.expect(201);
    return id;
  }

  private static String leg(String from, String to, String amount) {
    return "{'legs':[{'from':'%s','to':'%s','amount':'%s'}]}".formatted(from, to, amount);
  }

  /** Returns once there is room again, for the other tests. */
  private static Answer tooManyWarmUps() {
    Supplier<Answer> warmUp = () -> api.send("POST", "/admin/warm-up", json("{'recent':100}"));
    Answer shed = until(503, warmUp);
    until(202, warmUp);
    return shed;
  }

  private static Answer deletingAReferencedAccount() {
    String id = open(api, "0");
    database.sql().execute("create table orders (account varchar references account)");
    database.sql().update("insert into orders values (?)", id);
    return api.delete(id);
  }

  private static Answer whileLocked(String id, Supplier<Answer> request) throws SQLException {
    try (var connection = database.connect();
        var lock = connection.prepareStatement("select 1 from account where id = ? for update")) {
      connection.setAutoCommit(false);
      lock.setString(1, id);
      lock.execute();
      return request.get();
    }
  }

  private static Answer until(int status, Supplier<Answer> request) {
    return await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(1))
        .until(request::get, answer -> answer.status() == status);
  }

  private static Answer importing(String csv) {
    return api.send("POST", "/admin/import", "text/csv", BodyPublishers.ofString(csv));
  }

  /** Sends a body that the description must allow. */
  private static Answer send(Api client, String operation, String path, String body) {
    description.checkRequest(operation, JsonMapper.shared().readTree(json(body)));
    return client.send(operation.substring(0, operation.indexOf(' ')), path, json(body));
  }

  private void check(String operation, Answer answer) {
    description.checkAnswer(operation, answer);
    seen.add(operation + " " + answer.status());
  }
}
