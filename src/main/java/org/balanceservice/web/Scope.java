package org.balanceservice.web;

import java.util.Locale;
import java.util.regex.Pattern;

/** What a key may do. Each scope includes those before it. */
enum Scope {
  NONE,
  MONITOR,
  READ,
  ADJUST,
  WRITE,
  ADMIN;

  private static final Pattern PUBLIC =
      Pattern.compile(
          "/|/index\\.html|/favicon\\.ico|/swagger-ui\\.html|/v3/api-docs(/swagger-config)?"
              + "|/actuator/health(/liveness|/readiness)?"
              + "|/(console|swagger-ui)(/[\\w-]+(\\.[\\w-]+)*)+");

  /**
   * Judges the path as it was sent. A path that is spelt in any unexpected way needs the highest
   * scope, so no later decoding can lead it somewhere that it should not go.
   */
  static Scope neededFor(String method, String path) {
    boolean reads = method.equals("GET") || method.equals("HEAD");
    if (path.startsWith("/balance/") || path.equals("/balance")) {
      return reads ? READ : method.equals("POST") ? ADJUST : WRITE;
    } else if (reads && (path.equals("/admin/status") || path.equals("/actuator/prometheus"))) {
      return MONITOR;
    }
    return reads && path.length() < 200 && PUBLIC.matcher(path).matches() ? NONE : ADMIN;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
