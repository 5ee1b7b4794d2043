package org.balanceservice.web;

import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Problem;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * With no keys set, only local callers are served. A loopback port can still be reached through a
 * proxy, or by a web page in a local browser. This comes before any filter that reads forwarding
 * headers, because such a filter also removes them.
 */
final class LoopbackOnly extends Handler.Wrapper {
  private static final Pattern AUTHORITY = Pattern.compile("(\\[[^\\]]*\\]|[^:]*)(?::[0-9]*)?");
  private static final List<String> FORWARDING =
      List.of(
          "Forwarded",
          "X-Forwarded-For",
          "X-Forwarded-Host",
          "X-Forwarded-Proto",
          "X-Real-IP",
          "Via");

  private final Failures failures;

  /** Nearly every request names the same host. */
  private volatile String lastGoodHost = "localhost";

  LoopbackOnly(Handler next, Failures failures) {
    super(next);
    this.failures = failures;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    String objection = objection(request);
    if (objection == null) {
      return super.handle(request, response, callback);
    }
    failures.send(
        Problem.LOOPBACK_ONLY.because("With no API keys set, " + objection), response, callback);
    return true;
  }

  private @Nullable String objection(Request request) {
    HttpFields headers = request.getHeaders();
    for (String name : FORWARDING) {
      if (headers.contains(name)) {
        return "forwarded requests are refused, and this one has " + name + ".";
      }
    }
    // HTTP/2 has the host in the URI, and no such header.
    String host =
        request.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_2
            ? request.getHttpURI().getAuthority()
            : headers.get(HttpHeader.HOST);
    if (!lastGoodHost.equals(host)) {
      if (host == null || !isLoopback(host)) {
        return "the Host must be a loopback name such as localhost.";
      }
      lastGoodHost = host;
    }
    String origin = headers.get(HttpHeader.ORIGIN);
    return origin == null || StringUtils.endsWithIgnoreCase(origin, "://" + host)
        ? null
        : "requests from other sites' pages are refused.";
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
}
