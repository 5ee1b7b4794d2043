package org.balanceservice.web;

import com.google.common.base.CharMatcher;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Request;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.boot.web.servlet.FilterRegistration;
import org.springframework.core.Ordered;
import org.springframework.stereotype.Component;

/** Takes the caller's X-Request-Id or makes one, and puts it in the answer and in the log. */
@Component
@FilterRegistration(
    order = Ordered.HIGHEST_PRECEDENCE,
    dispatcherTypes = {DispatcherType.REQUEST, DispatcherType.ASYNC})
final class RequestIds implements Filter {
  private static final Logger log = LoggerFactory.getLogger(RequestIds.class);
  private static final String HEADER = "X-Request-Id";
  private static final CharMatcher VISIBLE = CharMatcher.inRange('!', '~');

  /** Called before any handler, so that the fast path's answers and Jetty's own have one too. */
  static void mark(Request request, HttpFields.Mutable answer) {
    String id = request.getHeaders().get(HEADER);
    if (id == null || id.isEmpty() || id.length() > 200 || !VISIBLE.matchesAllOf(id)) {
      id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }
    answer.add(new HttpField(null, HEADER, id));
  }

  static void markIfMissing(Request request, HttpFields.Mutable answer) {
    if (!answer.contains(HEADER)) {
      mark(request, answer);
    }
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    MDC.put("requestId", ((HttpServletResponse) response).getHeader(HEADER));
    try {
      chain.doFilter(request, response);
      if (log.isDebugEnabled()
          && request instanceof HttpServletRequest asked
          && !asked.isAsyncStarted()) {
        int status = ((HttpServletResponse) response).getStatus();
        log.debug("{} {} {}", asked.getMethod(), asked.getRequestURI(), status);
      }
    } finally {
      MDC.remove("requestId");
    }
  }
}
