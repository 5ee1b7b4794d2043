package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.balanceservice.platform.Tour.patiently;
import static org.balanceservice.web.Client.newId;
import static org.balanceservice.web.Client.refused;

import com.nimbusds.jose.JOSEObjectType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.platform.Manual;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.Issuer;
import org.balanceservice.testing.Setup;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which tokens count, and the recipes of {@code docs/access.md}. */
class TokensIT {
  @AutoClose private static final Issuer issuer = new Issuer();

  @AutoClose
  private static final Instance service =
      Setup.of(
              issuer,
              Manual.settings(
                  "jwt.audiences=",
                  Map.of("https://login.example.com/realms/company", issuer.uri())))
          .start();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "load_balance.admin",
        "_balance.admin",
        "SCOPE_balance.admin",
        "balance.administrator",
        "balance_admin",
        "Balance.Admin"
      })
  void aScopeThatOnlyLooksLikeOursGrantsNothing(String scope) {
    refused(caller(service, issuer.token("x", scope)), Problem.INSUFFICIENT_SCOPE);
    assertThat(scopeOf(service, issuer.token("x", scope + " balance.read"))).isEqualTo("read");
  }

  @ParameterizedTest
  @CsvSource({
    "JWT, 200",
    "at+jwt, 200",
    "at+JWT, 200",
    "application/at+jwt, 200",
    "logout+jwt, 401",
    "dpop+jwt, 401"
  })
  void anAccessTokenIsAcceptedAndNoOtherType(String type, int status) {
    caller(service, ofType(type)).expect(status);
  }

  @Test
  void scopesMayComeAsAListInScp() {
    String token = issuer.token("x", null, claims -> claims.claim("scp", List.of("balance.write")));
    assertThat(scopeOf(service, token)).isEqualTo("write");
  }

  @Test
  void scopesInRolesUnderAnotherPrefixWithKeysFromTheirOwnAddress() {
    Setup setup =
        Setup.of(
                issuer,
                Manual.settings("authorities-claim-name="),
                Manual.settings("jwk-set-uri=", Map.of("http://login.internal", issuer.uri())))
            .set("spring.security.oauth2.resourceserver.jwt.authority-prefix", "ROLE_");
    List<String> roles = List.of("load_balance.admin", "balance.adjust");
    try (Instance own = setup.start()) {
      String token = issuer.token("x", "balance.admin", claims -> claims.claim("roles", roles));
      assertThat(scopeOf(own, token)).isEqualTo("adjust");
      assertOnlyItsIssuerAndAudienceCount(own);
    }
  }

  @Test
  void scopesInNestedClaimsWithAKeyFromAFile(@TempDir Path secrets) throws IOException {
    Files.writeString(secrets.resolve("issuer.pem"), issuer.publicKey());
    Setup setup =
        Setup.of(
            issuer,
            Manual.settings("authorities-claim-expressions="),
            Manual.settings("public-key-location=", Map.of("/secrets", secrets.toString())));
    var reader = Map.of("roles", List.of("offline_access", "balance.read"));
    var clients =
        Map.of(
            "balance-service", Map.of("roles", List.of("balance.write")),
            "another", Map.of("roles", List.of("balance.admin")));
    int before = issuer.requests();
    try (Instance own = setup.start()) {
      assertThat(scopeOf(own, issuer.token("x", "", c -> c.claim("realm_access", reader))))
          .isEqualTo("read");
      assertThat(scopeOf(own, issuer.token("x", "", c -> c.claim("resource_access", clients))))
          .isEqualTo("write");
      assertOnlyItsIssuerAndAudienceCount(own);
    }
    assertThat(issuer.requests()).isEqualTo(before);
  }

  @Test
  void theIssuerIsSparedWhileItIsDownAndFromUnknownKeysAndItsNewKeyIsStillFetched() {
    try (Issuer busy = new Issuer();
        Instance own = Setup.of(busy).start()) {
      Supplier<String> good = () -> busy.token("x", "balance.read");
      busy.setDown(true);
      assertFewRequestsTo(busy, () -> caller(own, good.get()).expect(503));
      busy.setDown(false);
      patiently().until(() -> caller(own, good.get()).status() == 200);

      for (Supplier<String> keyIds : List.<Supplier<String>>of(() -> "unknown", Client::newId)) {
        assertFewRequestsTo(
            busy,
            () -> {
              String bad = busy.token("x", "balance.read", c -> c, h -> h.keyID(keyIds.get()));
              caller(own, good.get()).expect(200);
              return caller(own, bad).expect(401);
            });
      }

      busy.rotateKey();
      patiently().until(() -> caller(own, good.get()).status() == 200);
    }
  }

  /** Two in each five seconds that the tries touch. */
  private static void assertFewRequestsTo(Issuer busy, Supplier<Answer> tryOnce) {
    int before = busy.requests();
    long began = System.nanoTime();
    for (int i = 0; i < 30; i++) {
      var unused = tryOnce.get();
    }
    long periods = Duration.ofNanos(System.nanoTime() - began).toSeconds() / 5 + 2;
    assertThat(busy.requests() - before).isLessThanOrEqualTo(2 * (int) periods);
  }

  /** A 403 is for a token that is valid, and has no scope in the claim that counts. */
  private static void assertOnlyItsIssuerAndAudienceCount(Instance own) {
    caller(own, ofType("at+jwt")).expect(403);
    caller(own, ofType("logout+jwt")).expect(401);
    caller(own, issuer.token("x", "", claims -> claims.issuer(issuer.uri() + "/b"))).expect(401);
    caller(own, issuer.token("x", "", claims -> claims.issuer(null))).expect(401);
    caller(own, issuer.token("x", "", claims -> claims.audience(newId()))).expect(401);
  }

  private static String ofType(String type) {
    return issuer.token("x", "balance.read", c -> c, h -> h.type(new JOSEObjectType(type)));
  }

  private static String scopeOf(Instance instance, String token) {
    return caller(instance, token).expect(200).json().required("scope").asString();
  }

  private static Answer caller(Instance instance, String token) {
    return instance.api().withKey(token).send("GET", "/caller");
  }
}
