package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.open;
import static org.balanceservice.web.Client.refused;

import io.opentelemetry.proto.trace.v1.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Certificate;
import org.balanceservice.testing.Issuer;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.RedisServer;
import org.balanceservice.testing.ServiceContext;
import org.balanceservice.testing.Setup;
import org.balanceservice.testing.TraceReceiver;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One instance with tokens beside keys, TLS, a path prefix, a management port and tracing. */
class CompanyPlatformIT {
  private static final String ADMIN_KEY = newId();
  private static final Certificate certificate = Certificate.create();
  @AutoClose private static final Issuer issuer = new Issuer();
  @AutoClose private static final TraceReceiver traces = new TraceReceiver();
  @AutoClose private static final RedisServer redis = RedisServer.startWith();

  @AutoClose
  private static final ServiceContext service =
      Setup.of(issuer, traces, redis)
          .set("balance.api-keys.admin", ADMIN_KEY)
          .set("server.servlet.context-path", "/money")
          .set("management.server.port", Ports.free())
          .set("server.ssl.certificate", certificate.certificate())
          .set("server.ssl.certificate-private-key", certificate.key())
          .set("management.tracing.sampling.probability", 0.5)
          .start(SeenRequests.class);

  /** Its caller has decided against a trace. */
  private final Api api = service.api().with("traceparent", traceparent(newTraceId(), false));

  private final Api admin = api.withKey(ADMIN_KEY);

  @Test
  void aTokensLargestScopeCountsAndItsSubjectIsTheActor() {
    String id = open(admin, "5");
    Api shop = api.withKey(issuer.token("shop", "openid balance.read balance.adjust"));
    shop.adjust(id, "1", "k").expect(200);
    refused(shop.put(id, "9"), Problem.INSUFFICIENT_SCOPE);
    refused(
        api.withKey(issuer.token("x", "admin mybalance.admin")).get(id),
        Problem.INSUFFICIENT_SCOPE);
    assertThat(shop.history(id).json().at("/changes/0/actor").asString()).isEqualTo("shop");
  }

  @Test
  @SuppressWarnings("JavaUtilDate")
  void aTokenThatIsNotForThisServiceNowIsRefused() {
    String good = issuer.token("x", "balance.admin");
    String other = issuer.token("y", "balance.admin");
    api.withKey(good).batch("1").expect(200);
    Date past = Date.from(Instant.now().minusSeconds(300));
    for (String bad :
        List.of(
            issuer.token("x", "balance.admin", claims -> claims.audience("another")),
            issuer.token("x", "balance.admin", claims -> claims.issuer("https://other.invalid")),
            issuer.token("x", "balance.admin", claims -> claims.expirationTime(past)),
            issuer.token("x", "balance.admin", claims -> claims.expirationTime(null)),
            good.substring(0, good.lastIndexOf('.')) + other.substring(other.lastIndexOf('.')),
            "a.b.c")) {
      refused(api.withKey(bad).batch("1"), Problem.UNAUTHORIZED);
    }
  }

  @Test
  @SuppressWarnings("JavaUtilDate")
  void theFastPathServesAVerifiedTokenUntilItExpires() {
    String id = open(admin, "5");
    SeenRequests filter = service.bean(SeenRequests.class);
    await().until(() -> !filter.saw(admin.get(id)));
    Instant expiry = Instant.now().plusSeconds(4);
    Api brief =
        api.withKey(
            issuer.token("x", "balance.read", claims -> claims.expirationTime(Date.from(expiry))));

    assertThat(filter.saw(brief.get(id).expect(200))).isTrue();
    await().pollDelay(Duration.ZERO).until(() -> !filter.saw(brief.get(id).expect(200)));
    await().until(() -> Instant.now().isAfter(expiry));
    // Spring Security decides again, with the minute that it allows for clocks that differ.
    assertThat(filter.saw(brief.get(id))).isTrue();
  }

  @Test
  void whileTheIssuerIsDownKnownCallersGoOnAndThenItsNewKeyIsFetched() {
    Api known = api.withKey(issuer.token("x", "balance.read"));
    known.batch("1").expect(200);
    issuer.rotateKey();
    Api rotated = api.withKey(issuer.token("x", "balance.read"));
    issuer.setDown(true);
    try {
      refused(rotated.batch("1"), Problem.ISSUER_UNAVAILABLE);
      known.batch("1").expect(200);
      admin.batch("1").expect(200);
    } finally {
      issuer.setDown(false);
    }
    await().atMost(Duration.ofMinutes(1)).until(() -> rotated.batch("1").status() == 200);
  }

  @Test
  void everyPathAndLinkIsUnderThePrefix() {
    String id = newId();
    assertThat(admin.put(id, "1").header("Location")).isEqualTo("/money/balance/" + id);
    refused(api.get(id), Problem.UNAUTHORIZED);
    refused(admin.send("GET", "/../balance/" + id), Problem.NOT_FOUND);
    assertThat(api.send("GET", "").header("Location")).isEqualTo("/money/");
    api.send("GET", "/").expect(200);
    api.send("GET", "/console/main.js").expect(200);
    assertThat(api.send("GET", "/v3/api-docs").json().at("/servers/0/url").asString())
        .isEqualTo("/money");
  }

  @Test
  void theManagementPortHasTheSameRulesAndNoAccounts() {
    Api management = service.management();
    management.send("GET", "/actuator/health/liveness").expect(200);
    refused(management.send("GET", "/actuator/prometheus"), Problem.UNAUTHORIZED);
    management
        .withKey(issuer.token("scraper", "balance.monitor"))
        .send("GET", "/actuator/prometheus")
        .expect(200);
    refused(management.withKey(ADMIN_KEY).send("GET", "/money/balance?ids=1"), Problem.NOT_FOUND);
    refused(admin.send("GET", "/actuator/prometheus"), Problem.NOT_FOUND);
  }

  @Test
  void aSampledReadLeavesTheFastPathAndIsTracedThroughRedisAndTheDatabase() {
    String id = open(admin, "5");
    String cold = newTraceId();
    await().until(() -> admin.state("/redis/state").equals("up"));
    admin.send("POST", "/admin/cache/flush").expect(204);
    admin.with("traceparent", traceparent(cold, true)).get(id).expect(200);
    await().until(() -> admin.get(id).tier().equals("near"));
    String warm = newTraceId();
    assertThat(admin.with("traceparent", traceparent(warm, true)).get(id).tier()).isEqualTo("near");

    await()
        .untilAsserted(
            () -> {
              assertThat(traces.names(warm)).contains("http get /balance/{id}");
              assertThat(String.join(" ", traces.names(cold)))
                  .contains("http get /balance/{id}", "redis", "database", "settle");
            });
  }

  @Test
  void cachedReadsAreTracedAtTheSamplingRate() {
    String id = open(admin, "5");
    Api undecided = service.api().withKey(ADMIN_KEY);
    await().until(() -> admin.get(id).tier().equals("near"));
    for (int i = 0; i < 400; i++) {
      undecided.get(id);
    }
    String last = newTraceId();
    admin.with("traceparent", traceparent(last, true)).batch("1");
    await().until(() -> !traces.names(last).isEmpty());

    // Five standard deviations either way. With a second draw there would be about 100.
    assertThat(traces.spans().stream().map(Span::toString).filter(span -> span.contains(id)))
        .hasSizeBetween(150, 250);
  }

  private static String newTraceId() {
    return newId().replace("-", "");
  }

  private static String traceparent(String traceId, boolean sampled) {
    return "00-" + traceId + "-00f067aa0ba902b7-" + (sampled ? "01" : "00");
  }
}
