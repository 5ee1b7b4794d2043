package org.balanceservice.web;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.balanceservice.web.Admission.Lane;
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
  private static final List<PathPattern> PAGES = patterns(ScopeRules.PAGES);
  private static final List<PathPattern> LISTS =
      patterns(
          List.of(
              "/balance/*/history",
              "/balance/*/statement",
              "/balance/*/holds",
              "/accounts",
              "/admin/export"));

  private final Context context;

  /** Found at the first request, because Boot builds the server before the actuator. */
  private final Supplier<List<PathPattern>> monitoring;

  Routes(Context context, Supplier<PathMappedEndpoints> actuator) {
    this.context = context;
    this.monitoring = Suppliers.memoize(() -> monitoring(actuator.get()));
  }

  /** Null for probes, metrics and the status, which never wait and must work in an overload. */
  @Nullable Lane laneOf(Request request) {
    if (!Admission.isRead(request.getMethod())) {
      return Lane.WRITES;
    }
    PathContainer path = PathContainer.parsePath(pathOf(request));
    if (matches(LISTS, path)) {
      return Lane.LISTS;
    } else if (matches(PAGES, path)) {
      return Lane.PAGES;
    }
    return matches(monitoring.get(), path) ? null : Lane.READS;
  }

  boolean isImport(Request request) {
    return pathOf(request).equals("/admin/import");
  }

  /** The part of a path below the context path, or nothing if it lies outside. */
  String below(@Nullable String path) {
    return path == null ? "" : Strings.nullToEmpty(context.getPathInContext(path));
  }

  private String pathOf(Request request) {
    return below(request.getHttpURI().getCanonicalPath());
  }

  private static List<PathPattern> monitoring(PathMappedEndpoints actuator) {
    List<String> paths = new ArrayList<>(List.of("/admin/status"));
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
