package org.balanceservice.web;

import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.balanceservice.api.Caller;
import org.balanceservice.api.Scope;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.settings.BalanceSettings;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationConverter;
import org.springframework.stereotype.Component;

/**
 * Knows a caller by the key or token in the Authorization header. It is no {@code
 * AuthenticationProvider}, since the fast path must ask it too, and can't wait for an issuer.
 */
@Component
final class Callers {
  private static final String BEARER = "Bearer ";

  private static final class Key {
    final byte[] secret;
    final Caller caller;

    Key(String secret, Caller caller) {
      this.secret = secret.getBytes(StandardCharsets.ISO_8859_1);
      this.caller = caller;
    }
  }

  private final List<Key> keys = new ArrayList<>();
  private final @Nullable Tokens tokens;
  private final @Nullable Caller local;

  Callers(
      BalanceSettings settings,
      ObjectProvider<JwtDecoder> decoder,
      ObjectProvider<JwtAuthenticationConverter> converter,
      OAuth2ResourceServerProperties resourceServer) {
    Supplier<@Nullable RateLimiter> limiters = () -> limiter(settings.rateLimit());
    for (Scope scope : Scope.values()) {
      for (String secret : settings.apiKeys().of(scope.label())) {
        keys.add(new Key(secret, new Caller("", scope, limiters.get())));
      }
      for (String named : settings.callers().of(scope.label())) {
        String[] parts = named.split(":", 2);
        keys.add(new Key(parts[1], new Caller(parts[0], scope, limiters.get())));
      }
    }
    JwtDecoder issuer = decoder.getIfAvailable();
    tokens =
        issuer == null
            ? null
            : new Tokens(
                issuer,
                converter.getIfAvailable(JwtAuthenticationConverter::new),
                Objects.requireNonNullElse(resourceServer.getJwt().getAuthorityPrefix(), "SCOPE_"),
                limiters);
    local = keys.isEmpty() && tokens == null ? new Caller("", Scope.ADMIN, limiters.get()) : null;
  }

  /** Whether nothing tells callers apart, so that only local ones may be served. */
  boolean areAnonymous() {
    return local != null;
  }

  /** The holder of a key, or of a token that was verified before. Never blocks. */
  @Nullable Caller known(@Nullable String authorization) {
    if (local != null) {
      return local;
    }
    if (authorization == null || !isBearer(authorization)) {
      return null;
    }
    Caller verified = tokens == null ? null : tokens.verified(authorization);
    return verified != null ? verified : keyHolder(credential(authorization));
  }

  /** Also verifies a new token, which may need the issuer. Throws a refusal for a stranger. */
  Caller identify(@Nullable String authorization) {
    Caller caller = known(authorization);
    if (caller != null) {
      return caller;
    } else if (tokens != null && authorization != null && isBearer(authorization)) {
      return tokens.verify(authorization, credential(authorization));
    }
    throw stranger();
  }

  static Refusal stranger() {
    return Problem.UNAUTHORIZED.because("Send a valid key or token as 'Authorization: Bearer …'.");
  }

  /** Compares with every key, in a time that depends only on the length of the one presented. */
  private @Nullable Caller keyHolder(String credential) {
    byte[] presented = credential.getBytes(StandardCharsets.ISO_8859_1);
    Caller found = null;
    for (Key key : keys) {
      if (MessageDigest.isEqual(presented, key.secret)) {
        found = key.caller;
      }
    }
    return found;
  }

  private static boolean isBearer(String authorization) {
    return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length());
  }

  private static String credential(String authorization) {
    return authorization.substring(BEARER.length()).strip();
  }

  private static @Nullable RateLimiter limiter(@Nullable Integer perSecond) {
    return perSecond == null
        ? null
        : RateLimiter.of(
            "caller",
            RateLimiterConfig.custom()
                .limitForPeriod(perSecond)
                .limitRefreshPeriod(Duration.ofSeconds(1))
                .timeoutDuration(Duration.ZERO)
                .build());
  }
}
