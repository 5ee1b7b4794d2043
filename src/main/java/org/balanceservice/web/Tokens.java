package org.balanceservice.web;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.resilience4j.ratelimiter.RateLimiter;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.balanceservice.api.Caller;
import org.balanceservice.api.Scope;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.support.QuietLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationConverter;

/** Has Spring Security verify a JWT once, and remembers its caller until it expires. */
final class Tokens {
  private static final QuietLog log = new QuietLog(LoggerFactory.getLogger(Tokens.class));

  private record Verified(Caller caller, long expiresAtMillis) {}

  private final JwtDecoder decoder;
  private final JwtAuthenticationConverter converter;
  private final Map<String, Scope> scopesByAuthority;
  private final Supplier<@Nullable RateLimiter> newLimiter;

  /** So that an issuer that hangs can't hold every request thread. */
  private final Semaphore verifying = new Semaphore(16);

  private final Cache<String, Verified> byHeader =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
          .<String, Verified>weigher((header, verified) -> header.length() + 256)
          .build();
  private final Cache<String, @Nullable RateLimiter> limiters =
      Caffeine.newBuilder().maximumSize(10_000).build();

  /** The converter puts {@code authorityPrefix} before each scope of a token. */
  Tokens(
      JwtDecoder decoder,
      JwtAuthenticationConverter converter,
      String authorityPrefix,
      Supplier<@Nullable RateLimiter> newLimiter) {
    this.decoder = decoder;
    this.converter = converter;
    this.scopesByAuthority =
        Maps.uniqueIndex(
            List.of(Scope.values()), scope -> authorityPrefix + "balance." + scope.label());
    this.newLimiter = newLimiter;
  }

  @Nullable Caller verified(String header) {
    Verified verified = byHeader.getIfPresent(header);
    return verified != null && System.currentTimeMillis() < verified.expiresAtMillis
        ? verified.caller
        : null;
  }

  Caller verify(String header, String token) {
    Jwt jwt = decode(token);
    Authentication holder = converter.convert(jwt);
    String name = Strings.nullToEmpty(holder.getName());
    Instant expiry = jwt.getExpiresAt();
    if (expiry == null || jwt.hasClaim("cnf")) {
      throw Problem.UNAUTHORIZED.because("A token must expire, and may not be bound to a key.");
    }
    Scope largest =
        holder.getAuthorities().stream()
            .map(authority -> scopesByAuthority.get(authority.getAuthority()))
            .filter(Objects::nonNull)
            .max(Comparator.naturalOrder())
            .orElse(null);
    Caller caller = new Caller(name, largest, limiters.get(name, subject -> newLimiter.get()));
    byHeader.put(header, new Verified(caller, expiry.toEpochMilli()));
    return caller;
  }

  private Jwt decode(String token) {
    if (CharMatcher.is('.').countIn(token) != 2) {
      throw Callers.stranger();
    }
    if (Uninterruptibles.tryAcquireUninterruptibly(verifying, Duration.ofSeconds(1))) {
      try {
        return decoder.decode(token);
      } catch (BadJwtException e) {
        throw Problem.UNAUTHORIZED.because(
            "The token is not valid. "
                + Ascii.truncate(String.valueOf(e.getMessage()), 200, "..."));
      } catch (JwtException | JwtDecoderInitializationException e) {
        log.warn("The token issuer's keys can't be had", e);
      } finally {
        verifying.release();
      }
    }
    throw Problem.ISSUER_UNAVAILABLE.because("The token's issuer did not answer.");
  }
}
