package org.balanceservice.api;

import com.google.common.base.Strings;
import io.github.resilience4j.ratelimiter.RateLimiter;
import java.security.Principal;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AbstractAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;

/**
 * Who sent a request. A controller gets it by declaring a parameter of this type. It has an
 * authority such as {@code SCOPE_balance.read} for its scope and for each smaller one.
 */
public final class Caller extends AbstractAuthenticationToken {
  private static final long serialVersionUID = 1L;

  private final String name;
  private final @Nullable Scope scope;
  private final transient @Nullable RateLimiter limiter;

  /** The name is empty for a key that has none. A token may have none of our scopes. */
  public Caller(String name, @Nullable Scope scope, @Nullable RateLimiter limiter) {
    super(
        AuthorityUtils.createAuthorityList(
            Stream.of(Scope.values())
                .filter(one -> scope != null && scope.includes(one))
                .map(one -> "SCOPE_balance." + one.label())
                .toList()));
    this.name = name;
    this.scope = scope;
    this.limiter = limiter;
    setAuthenticated(true);
  }

  /** The actor for history: a named caller's name or a token's subject, and otherwise none. */
  public static @Nullable String actor(@Nullable Principal principal) {
    return principal == null ? null : Strings.emptyToNull(principal.getName());
  }

  public boolean may(Scope needed) {
    return scope != null && scope.includes(needed);
  }

  /** The largest scope. Every caller who reaches a controller has one. */
  public Scope scope() {
    return Objects.requireNonNull(scope);
  }

  /** Counts a request against the rate limit, and says whether it passes. */
  public boolean takePermit() {
    return limiter == null || limiter.acquirePermission();
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public Object getPrincipal() {
    return name;
  }

  @Override
  public @Nullable Object getCredentials() {
    return null;
  }
}
