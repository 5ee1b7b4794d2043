package org.balanceservice.web;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.balanceservice.api.Caller;
import org.balanceservice.api.Scope;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.web.WebServerNamespace;
import org.springframework.boot.security.autoconfigure.actuate.web.servlet.EndpointRequest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.PathContainer;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationDeniedException;
import org.springframework.security.authorization.AuthorizationResult;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.server.resource.web.authentication.BearerTokenAuthenticationFilter;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.context.NullSecurityContextRepository;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.AndRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.web.util.ServletRequestPathUtils;

/** Spring Security, with no session and only the filters that bearer keys and tokens need. */
@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
  private static final String PAGE_POLICY =
      "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";

  /** Why a request that reached the rules may not go on. */
  private record Denial(Refusal refusal) implements AuthorizationResult {
    @Override
    public boolean isGranted() {
      return false;
    }
  }

  private static final AuthorizationResult GRANTED = new AuthorizationDecision(true);

  /** Pages and probes, whatever key comes with them. */
  @Bean
  @Order(1)
  SecurityFilterChain open(HttpSecurity http, Endpoints endpoints) {
    RequestMatcher reads = request -> Admission.isRead(request.getMethod());
    // Spares the API the actuator's matchers, which look up a class for each request.
    RequestMatcher undeclared =
        request -> endpoints.declaredFor(request.getMethod(), pathOf(request)) == null;
    RequestMatcher apiPage = anyOf(List.of("/swagger-ui/**"));
    RequestMatcher open =
        new OrRequestMatcher(
            anyOf(Endpoints.PAGES),
            EndpointRequest.to("health").excludingLinks(),
            EndpointRequest.toAdditionalPaths(WebServerNamespace.SERVER, "health"));
    return bare(http)
        .securityMatcher(new AndRequestMatcher(reads, undeclared, open))
        .headers(
            headers ->
                headers
                    .defaultsDisabled()
                    .contentTypeOptions(Customizer.withDefaults())
                    .addHeaderWriter(
                        (request, response) ->
                            response.setHeader(
                                "Content-Security-Policy",
                                apiPage.matches(request)
                                    ? PAGE_POLICY + "; style-src 'self' 'unsafe-inline'"
                                    : PAGE_POLICY)))
        .build();
  }

  @Bean
  @Order(2)
  SecurityFilterChain api(
      HttpSecurity http, Callers callers, Endpoints endpoints, Failures failures, Drain drain) {
    RequestMatcher metrics = EndpointRequest.to("prometheus");
    return bare(http)
        .headers(AbstractHttpConfigurer::disable)
        .addFilter(bearerFilter(callers, failures))
        .exceptionHandling(
            errors ->
                errors.accessDeniedHandler(
                    (request, response, denied) ->
                        failures.send(reason(denied), request, response)))
        .authorizeHttpRequests(
            requests ->
                requests
                    .anyRequest()
                    .access(
                        (who, asked) ->
                            authorize(
                                who.get(),
                                scopeFor(asked.getRequest(), endpoints, metrics),
                                drain)))
        .build();
  }

  /** Jetty has checked the headers, and the firewall would match a pattern at each look at one. */
  @Bean
  StrictHttpFirewall firewall() {
    StrictHttpFirewall firewall = new StrictHttpFirewall();
    firewall.setAllowedHeaderNames(name -> true);
    firewall.setAllowedHeaderValues(value -> true);
    firewall.setAllowedParameterNames(name -> true);
    return firewall;
  }

  @Bean
  RequestRejectedHandler rejections(Failures failures) {
    List<String> methods = List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
    return (request, response, rejected) -> {
      boolean known = methods.contains(request.getMethod());
      if (!known) {
        response.setHeader("Allow", String.join(", ", methods));
      }
      failures.send(Failures.forStatus(known ? 400 : 405, request), request, response);
    };
  }

  /** A span and a timer for each filter would cost more than the filters do. */
  @Bean
  SecurityObservationSettings securityObservations() {
    return SecurityObservationSettings.noObservations();
  }

  private static HttpSecurity bare(HttpSecurity http) {
    return http.csrf(AbstractHttpConfigurer::disable)
        .sessionManagement(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .anonymous(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .securityContext(
            context -> context.securityContextRepository(new NullSecurityContextRepository()));
  }

  /** It hands on the whole header, since a key may have characters that a token may not. */
  private static BearerTokenAuthenticationFilter bearerFilter(Callers callers, Failures failures) {
    AuthenticationManager manager =
        presented -> {
          try {
            return callers.identify((String) presented.getCredentials());
          } catch (Refusal refusal) {
            throw new BadCredentialsException(refusal.detail(), refusal);
          }
        };
    var filter =
        new BearerTokenAuthenticationFilter(
            manager,
            request ->
                UsernamePasswordAuthenticationToken.unauthenticated(
                    null, request.getHeader("Authorization")));
    filter.setAuthenticationEntryPoint(
        (request, response, failure) -> failures.send(failure, request, response));
    return filter;
  }

  private static Scope scopeFor(
      HttpServletRequest request, Endpoints endpoints, RequestMatcher metrics) {
    Scope scope = endpoints.scopeFor(request.getMethod(), pathOf(request));
    return scope == Scope.ADMIN && metrics.matches(request) ? Scope.MONITOR : scope;
  }

  private static AuthorizationResult authorize(
      @Nullable Authentication who, Scope needed, Drain drain) {
    if (!(who instanceof Caller caller && caller.may(needed))) {
      return new Denial(
          Problem.INSUFFICIENT_SCOPE.because(
              "This request needs the scope " + needed.label() + ", or a larger one."));
    } else if (!caller.takePermit()) {
      return new Denial(
          Problem.RATE_LIMITED.because(
              "This caller is past the requests that it may send each instance in a second."));
    } else if (needed != Scope.MONITOR) {
      drain.noteRequest();
    }
    return GRANTED;
  }

  private static PathContainer pathOf(HttpServletRequest request) {
    return ServletRequestPathUtils.getParsedRequestPath(request).pathWithinApplication();
  }

  private static Exception reason(AccessDeniedException denied) {
    return denied instanceof AuthorizationDeniedException e
            && e.getAuthorizationResult() instanceof Denial denial
        ? denial.refusal
        : denied;
  }

  private static RequestMatcher anyOf(List<String> paths) {
    return new OrRequestMatcher(
        paths.stream().<RequestMatcher>map(PathPatternRequestMatcher::pathPattern).toList());
  }
}
