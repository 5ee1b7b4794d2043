package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.web.Client.open;
import static org.balanceservice.web.Client.raw;
import static org.balanceservice.web.Client.refused;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.balanceservice.api.Scope;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Keys, scopes and the rate limit. */
class AccessIT {
  private static final List<Scope> SCOPES = List.of(Scope.values());
  private static final String SECOND_READ_KEY = Client.newId();

  @AutoClose private static final Instance service = withKeys().start();

  private final Api api = service.api();

  @ParameterizedTest
  @CsvSource({
    "GET, /admin/status, MONITOR, 200",
    "GET, /actuator/prometheus, MONITOR, 200",
    "GET, /balance/1, READ, 404",
    "GET, /balance/%31, READ, 404",
    "GET, /balance?ids=1, READ, 200",
    "GET, /balance/1/history, READ, 404",
    "POST, /balance/1/adjustments, ADJUST, 400",
    "PUT, /balance/1, WRITE, 400",
    "DELETE, /balance/1, WRITE, 404",
    "POST, /balance, ADJUST, 400",
    "PATCH, /balance/1, WRITE, 400",
    "GET, /balance/1/holds?surprise, READ, 400",
    "GET, /balance/1/statement?surprise, READ, 400",
    "GET, /balance/1?asOf=soon, READ, 400",
    "GET, /accounts, READ, 200",
    "GET, /currencies, READ, 200",
    "GET, /transfers/1, READ, 404",
    "PUT, /transfers/1, ADJUST, 400",
    "POST, /batch, ADJUST, 400",
    "GET, /holds/1, READ, 404",
    "PUT, /holds/1, ADJUST, 400",
    "POST, /holds/1/capture, ADJUST, 404",
    "POST, /holds/1/void, ADJUST, 404",
    "PUT, /admin/currencies/PTS, ADMIN, 400",
    "GET, /admin/totals, ADMIN, 200",
    "POST, /admin/audit, ADMIN, 200",
    "GET, /admin/fleet, MONITOR, 200",
    "GET, /caller, MONITOR, 200",
    "POST, /admin/import?dryRun=maybe, ADMIN, 400",
    "GET, /admin/export, ADMIN, 200",
    "POST, /admin/warm-up, ADMIN, 400",
    "GET, /admin/warm-up/1, ADMIN, 400",
    "POST, /admin/cache/flush, ADMIN, 204",
    "GET, /%61dmin/export, ADMIN, 200",
    "GET, /actuator/env, ADMIN, 404"
  })
  void anEndpointServesItsScopeAndTheLargerOnes(
      String method, String path, Scope needed, int status) {
    Answer anonymous = api.send(method, path);
    refused(anonymous, Problem.UNAUTHORIZED);
    assertThat(anonymous.header("WWW-Authenticate")).isEqualTo("Bearer");
    for (Scope scope : SCOPES) {
      Answer answer = api.withKey(key(scope)).send(method, path);
      if (scope.compareTo(needed) < 0) {
        assertThat(refused(answer, Problem.INSUFFICIENT_SCOPE)).contains(needed.label());
      } else {
        answer.expect(status);
      }
    }
  }

  @Test
  void aHeadNeedsTheSameScopeAsItsGet() {
    api.send("HEAD", "/balance/1").expect(401);
    api.withKey(key(Scope.MONITOR)).send("HEAD", "/balance/1").expect(403);
    api.withKey(key(Scope.READ)).send("HEAD", "/balance/1").expect(404);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/",
        "/console/main.js",
        "/swagger-ui/index.html",
        "/swagger-ui/swagger-ui-bundle.js",
        "/v3/api-docs",
        "/v3/api-docs/swagger-config",
        "/actuator/health",
        "/actuator/health/liveness",
        "/actuator/health/readiness"
      })
  void probesAndPagesNeedNoKeyAndMayLoadNothingFromElsewhere(String path) {
    assertThat(api.send("GET", path).expect(200).header("Content-Security-Policy"))
        .startsWith("default-src 'self';");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/console/../admin/export",
        "/console/%2e%2e/admin/export",
        "/swagger-ui/..;/admin/export",
        "/actuator/health/../prometheus",
        "/balance/../admin/export",
        "/balance/%2e%2e/admin/export",
        "//admin/export",
        "/admin/status/../export"
      })
  void aRoundaboutPathLeadsASmallKeyNowhere(String path) {
    refused(raw(service.port(), "GET " + path), Problem.MALFORMED_REQUEST);
    Answer answer = raw(service.port(), "GET " + path, "Authorization: Bearer " + key(Scope.READ));
    refused(answer, Problem.MALFORMED_REQUEST);
  }

  @Test
  void onlyAWholeKeyInABearerHeaderCounts() {
    String key = key(Scope.READ);
    for (String wrong :
        List.of(
            key, "Basic " + key, "Bearer", "Bearer " + key + "x", "Bearer " + key.substring(1))) {
      assertThat(refused(api.with("Authorization", wrong).batch("1"), Problem.UNAUTHORIZED))
          .doesNotContain(key.substring(1));
    }
    api.send("GET", "/balance?ids=1&access_token=" + key).expect(401);
    api.with("Authorization", "bearer " + key).batch("1").expect(200);
    api.withKey(SECOND_READ_KEY).batch("1").expect(200);
  }

  @Test
  void aNamedCallerIsTheActorAndItsIdempotencyKeysAreItsOwn() {
    Api unnamed = api.withKey(key(Scope.WRITE));
    String id = open(unnamed, "5");
    api.withKey("shop:" + SECOND_READ_KEY).adjust(id, "1", "k").expect(200);
    refused(
        api.withKey("till-" + SECOND_READ_KEY).adjust(id, "1", "k"),
        Problem.IDEMPOTENCY_KEY_REUSED);
    refused(api.withKey("till-" + SECOND_READ_KEY).put(id, "1"), Problem.INSUFFICIENT_SCOPE);

    JsonNode changes = unnamed.history(id).json().get("changes");
    assertThat(changes.at("/0/actor").asString()).isEqualTo("shop");
    assertThat(changes.at("/1/actor").isNull()).isTrue();
  }

  @Test
  void aKeyThatDiffersOnlyInCaseIsRefusedOnAConnectionThatSentTheRightOne() {
    for (int i = 0; i < 3; i++) {
      api.withKey(key(Scope.READ)).batch("1").expect(200);
    }
    api.withKey(Ascii.toUpperCase(key(Scope.READ))).batch("1").expect(401);
    api.withKey("revoked").send("GET", "/actuator/health/liveness").expect(200);
  }

  @Test
  void withKeysAForwardedRequestIsServed() {
    String key = "Authorization: Bearer " + key(Scope.READ);
    Answer answer =
        raw(service.port(), "GET /balance/1", key, "Host: example.test", "Via: 1.1 proxy");
    refused(answer, Problem.ACCOUNT_NOT_FOUND);
  }

  @Test
  void aKeyPastItsRateLimitWaitsWhileOtherKeysAndProbesGoOn() {
    try (Instance limited = withKeys().set("balance.rate-limit", 2).start()) {
      Api busy = limited.api().withKey(key(Scope.READ));
      long began = System.nanoTime();
      List<Answer> answers = new ArrayList<>(Together.send(40, n -> busy.batch("1")));
      long periods = Duration.ofNanos(System.nanoTime() - began).toSeconds() + 2;

      assertThat(answers.removeIf(answer -> answer.status() == 200)).isTrue();
      assertThat(answers).hasSizeGreaterThanOrEqualTo(40 - 2 * (int) periods).isNotEmpty();
      for (Answer answer : answers) {
        refused(answer, Problem.RATE_LIMITED);
        assertThat(answer.header("Retry-After")).isEqualTo("1");
      }
      limited.api().withKey(SECOND_READ_KEY).batch("1").expect(200);
      assertThat(Together.send(10, n -> limited.api().send("GET", "/actuator/health/liveness")))
          .extracting(Answer::status)
          .containsOnly(200);
      await().until(() -> busy.batch("1").status() == 200);
    }
  }

  private static Setup withKeys() {
    Setup setup =
        Setup.of()
            .set("server.address", "127.0.0.1")
            .set(
                "balance.callers.adjust",
                "shop:shop:%1$s,till:till-%1$s".formatted(SECOND_READ_KEY));
    for (Scope scope : SCOPES) {
      setup = setup.set("balance.api-keys." + scope.label(), key(scope));
    }
    return setup.set("balance.api-keys.read", key(Scope.READ) + ", " + SECOND_READ_KEY);
  }

  private static String key(Scope scope) {
    return scope.label() + "-" + SECOND_READ_KEY;
  }
}
