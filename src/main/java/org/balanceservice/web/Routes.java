package org.balanceservice.web;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.eclipse.jetty.server.Context;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.actuate.endpoint.web.WebServerNamespace;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/**
 * Tells the handlers before Spring what a request to one port is for. Only the whole path below the
 * context path counts, since an account or the context path may be named like any route.
 */
final class Routes {
  private static final List<PathPattern> PAGES = patterns(Endpoints.PAGES);
  private static final String FOUND = Routes.class.getName();

  record Limits(Lane lane, int maxBodyBytes) {}

  private final Endpoints endpoints;
  private final Context context;

  /** Found at the first request, because Boot builds the server before the actuator. */
  private final Supplier<List<PathPattern>> monitoring;

  Routes(Context context, Endpoints endpoints, Supplier<PathMappedEndpoints> actuator) {
    this.endpoints = endpoints;
    this.context = context;
    this.monitoring = Suppliers.memoize(() -> monitoring(actuator.get()));
  }

  Limits of(Request request) {
    if (request.getAttribute(FOUND) instanceof Limits limits) {
      return limits;
    }
    PathContainer path = PathContainer.parsePath(below(request.getHttpURI().getCanonicalPath()));
    Endpoint declared = endpoints.declaredFor(request.getMethod(), path);
    Limits limits =
        declared == null
            ? new Limits(usualLane(request.getMethod(), path), Endpoint.USUAL_BODY)
            : new Limits(declared.lane(), declared.maxBodyBytes());
    request.setAttribute(FOUND, limits);
    return limits;
  }

  /** The part of a path below the context path, or nothing if it lies outside. */
  String below(@Nullable String path) {
    return path == null ? "" : Strings.nullToEmpty(context.getPathInContext(path));
  }

  private Lane usualLane(String method, PathContainer path) {
    if (!Admission.isRead(method)) {
      return Lane.WRITES;
    } else if (matches(PAGES, path)) {
      return Lane.PAGES;
    }
    return matches(monitoring.get(), path) ? Lane.NONE : Lane.READS;
  }

  private static List<PathPattern> monitoring(PathMappedEndpoints actuator) {
    List<String> paths = new ArrayList<>();
    actuator.getAllPaths().forEach(endpoint -> paths.add(endpoint + "/**"));
    paths.addAll(actuator.getAdditionalPaths(WebServerNamespace.SERVER, EndpointId.of("health")));
    return patterns(paths);
  }

  private static List<PathPattern> patterns(List<String> paths) {
    return paths.stream().map(PathPatternParser.defaultInstance::parse).toList();
  }

  private static boolean matches(List<PathPattern> patterns, PathContainer path) {
    return patterns.stream().anyMatch(pattern -> pattern.matches(path));
  }
}
