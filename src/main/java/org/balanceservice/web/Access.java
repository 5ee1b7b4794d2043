package org.balanceservice.web;

import com.google.common.net.InetAddresses;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.account.Problem;
import org.balanceservice.settings.BalanceSettings;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Decides who may send a request: the holder of a key or, with no keys set, a local caller. */
@Component
final class Access {
  private static final String BEARER = "Bearer ";
  private static final List<String> FORWARDING =
      List.of(
          "Forwarded",
          "X-Forwarded-For",
          "X-Forwarded-Host",
          "X-Forwarded-Proto",
          "X-Real-IP",
          "Via");
  private static final Pattern AUTHORITY = Pattern.compile("(\\[[^\\]]*\\]|[^:]*)(?::[0-9]*)?");

  /** A request's headers by name. */
  interface Headers {
    @Nullable String get(String name);
  }

  private static final class Caller {
    final byte[] key;
    final Scope scope;
    final @Nullable RateLimiter limiter;

    Caller(String key, Scope scope, @Nullable Integer perSecond) {
      this.key = key.getBytes(StandardCharsets.ISO_8859_1);
      this.scope = scope;
      this.limiter =
          perSecond == null
              ? null
              : RateLimiter.of(
                  scope.label(),
                  RateLimiterConfig.custom()
                      .limitForPeriod(perSecond)
                      .limitRefreshPeriod(Duration.ofSeconds(1))
                      .timeoutDuration(Duration.ZERO)
                      .build());
    }
  }

  private final List<Caller> callers = new ArrayList<>();
  private final Caller local;

  Access(BalanceSettings settings) {
    BalanceSettings.ApiKeys keys = settings.apiKeys();
    add(keys.monitor(), Scope.MONITOR, settings);
    add(keys.read(), Scope.READ, settings);
    add(keys.adjust(), Scope.ADJUST, settings);
    add(keys.write(), Scope.WRITE, settings);
    add(keys.admin(), Scope.ADMIN, settings);
    local = new Caller("", Scope.ADMIN, settings.rateLimit());
  }

  /** Throws a refusal unless the request may go on. */
  void check(Scope needed, Headers headers) {
    if (callers.isEmpty()) {
      checkLocal(headers);
    }
    if (needed == Scope.NONE) {
      return;
    }
    Caller caller = callers.isEmpty() ? local : identify(headers.get("Authorization"));
    if (caller.scope.compareTo(needed) < 0) {
      throw Problem.INSUFFICIENT_SCOPE.because(
          "This request needs a key of scope %s, and this key's is %s."
              .formatted(needed.label(), caller.scope.label()));
    }
    if (caller.limiter != null && !caller.limiter.acquirePermission()) {
      throw Problem.RATE_LIMITED.because(
          "A key may send %d requests a second to each instance."
              .formatted(caller.limiter.getRateLimiterConfig().getLimitForPeriod()));
    }
  }

  /** Compares with every key, in a time that depends only on the length of the one presented. */
  private Caller identify(@Nullable String authorization) {
    Caller found = null;
    if (authorization != null && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      byte[] presented =
          authorization.substring(BEARER.length()).strip().getBytes(StandardCharsets.ISO_8859_1);
      for (Caller caller : callers) {
        if (MessageDigest.isEqual(presented, caller.key)) {
          found = caller;
        }
      }
    }
    if (found == null) {
      throw Problem.UNAUTHORIZED.because("Send a valid key as 'Authorization: Bearer KEY'.");
    }
    return found;
  }

  /** A loopback port can still be reached through a proxy, or by a web page in a local browser. */
  private static void checkLocal(Headers headers) {
    for (String name : FORWARDING) {
      if (headers.get(name) != null) {
        throw Problem.LOOPBACK_ONLY.because(
            "With no API keys set, forwarded requests are refused, and this one has " + name + ".");
      }
    }
    String host = headers.get("Host");
    if (host == null || !isLoopback(host)) {
      throw Problem.LOOPBACK_ONLY.because(
          "With no API keys set, the Host must be a loopback name such as localhost.");
    }
    String origin = headers.get("Origin");
    if (origin != null && !origin.endsWith("://" + host)) {
      throw Problem.LOOPBACK_ONLY.because(
          "With no API keys set, requests from other sites' pages are refused.");
    }
  }

  /** Never asks DNS, whose answer is exactly what a rebinding page controls. */
  private static boolean isLoopback(String authority) {
    Matcher parts = AUTHORITY.matcher(authority);
    if (!parts.matches()) {
      return false;
    }
    String name = parts.group(1);
    return name.equalsIgnoreCase("localhost")
        || (InetAddresses.isUriInetAddress(name)
            && InetAddresses.forUriString(name).isLoopbackAddress());
  }

  private void add(List<String> keys, Scope scope, BalanceSettings settings) {
    for (String key : keys) {
      callers.add(new Caller(key, scope, settings.rateLimit()));
    }
  }
}
