package org.balanceservice.web;

import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RequestCallback;
import org.springframework.web.client.ResponseExtractor;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestTemplate;

/**
 * Fetches the token issuer's discovery document and keys. Spring Security asks again for every
 * token with an unknown key id, which anyone can make up, and has no setting that limits this. So
 * past two requests in five seconds, an address's last answer or failure is given again.
 */
@SuppressWarnings("removal") // The decoder's builder takes no other kind of client.
final class IssuerClient extends RestTemplate {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final RateLimiterRegistry limits =
      RateLimiterRegistry.of(
          RateLimiterConfig.custom()
              .limitForPeriod(2)
              .limitRefreshPeriod(Duration.ofSeconds(5))
              .timeoutDuration(Duration.ZERO)
              .build());
  private final Map<URI, Supplier<@Nullable Object>> lastOutcomes = new HashMap<>();

  IssuerClient() {
    var connections = new SimpleClientHttpRequestFactory();
    connections.setConnectTimeout(TIMEOUT);
    connections.setReadTimeout(TIMEOUT);
    setRequestFactory(connections);
  }

  @Override
  @SuppressWarnings("unchecked") // Each address is always read as the same type.
  protected synchronized <T> @Nullable T doExecute(
      URI address,
      @Nullable String template,
      @Nullable HttpMethod method,
      @Nullable RequestCallback request,
      @Nullable ResponseExtractor<T> extractor) {
    Supplier<@Nullable Object> outcome = lastOutcomes.get(address);
    if (limits.rateLimiter(address.toString()).acquirePermission() || outcome == null) {
      try {
        T answer = super.doExecute(address, template, method, request, extractor);
        outcome = () -> answer;
      } catch (RestClientException failure) {
        outcome =
            () -> {
              throw failure;
            };
      }
      lastOutcomes.put(address, outcome);
    }
    return (T) outcome.get();
  }
}
