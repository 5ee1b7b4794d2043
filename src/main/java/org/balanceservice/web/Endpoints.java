package org.balanceservice.web;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Scope;
import org.balanceservice.api.Sender;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.server.PathContainer;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/** Finds what a controller's method declares in its {@link Endpoint}, before Spring MVC runs. */
@Component
final class Endpoints {
  /** The console and the API page. They hold no data, so anyone may read them. */
  static final List<String> PAGES =
      List.of(
          "/",
          "/index.html",
          "/favicon.ico",
          "/console/**",
          "/swagger-ui.html",
          "/swagger-ui/**",
          "/v3/api-docs",
          "/v3/api-docs/swagger-config");

  private record Route(String method, PathPattern path, Scope scope, @Nullable Endpoint declared) {}

  /** By method, in the order in which Spring MVC prefers them. Read when it has been set up. */
  private final Supplier<ListMultimap<String, Route>> routes;

  Endpoints(
      @Qualifier("requestMappingHandlerMapping") ObjectProvider<RequestMappingHandlerMapping> mvc) {
    routes = Suppliers.memoize(() -> Multimaps.index(routesOf(mvc.getObject()), Route::method));
  }

  @Nullable Endpoint declaredFor(String method, PathContainer path) {
    Route route = find(method, path);
    return route == null ? null : route.declared;
  }

  /**
   * A path that no method takes can only get an error. That is shown to whoever may call a route
   * beside it, so that a reader hears what is wrong with {@code /balance/a/}.
   */
  Scope scopeFor(String method, PathContainer path) {
    Route route = find(method, path);
    if (route != null) {
      return route.scope();
    }
    return routesFor(method).stream()
        .filter(
            other -> firstSegment(other.path.getPatternString()).equals(firstSegment(path.value())))
        .map(Route::scope)
        .filter(scope -> scope != Scope.MONITOR)
        .min(Comparator.naturalOrder())
        .orElse(Scope.ADMIN);
  }

  static Scope scopeOf(HandlerMethod method) {
    Endpoint declared = method.getMethodAnnotation(Endpoint.class);
    return declared == null ? Scope.ADMIN : declared.scope();
  }

  /** Whether the method takes one command, and so an idempotency key. */
  static boolean takesACommand(HandlerMethod method) {
    return List.of(method.getMethod().getParameterTypes()).contains(Sender.class);
  }

  private @Nullable Route find(String method, PathContainer path) {
    return Iterables.find(routesFor(method), route -> route.path.matches(path), null);
  }

  private List<Route> routesFor(String method) {
    return routes.get().get(Admission.isRead(method) ? "GET" : method);
  }

  private static String firstSegment(String path) {
    return Splitter.on('/').splitToStream(path).skip(1).findFirst().orElse("");
  }

  /** Of two methods that differ only in their parameters, the larger scope counts for both. */
  private static List<Route> routesOf(RequestMappingHandlerMapping mvc) {
    List<Route> all = new ArrayList<>();
    mvc.getHandlerMethods()
        .forEach(
            (mapping, handler) -> {
              Set<RequestMethod> named = mapping.getMethodsCondition().getMethods();
              for (RequestMethod method :
                  named.isEmpty() ? Set.of(RequestMethod.values()) : named) {
                for (String path : mapping.getPatternValues()) {
                  all.add(
                      new Route(
                          method.name(),
                          PathPatternParser.defaultInstance.parse(path),
                          scopeOf(handler),
                          handler.getMethodAnnotation(Endpoint.class)));
                }
              }
            });
    all.sort(
        Comparator.comparing(Route::path).thenComparing(Route::scope, Comparator.reverseOrder()));
    return all;
  }
}
