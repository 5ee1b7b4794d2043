package org.balanceservice.web;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.balanceservice.testing.Answer;
import org.slf4j.MDC;

/** An ordinary servlet filter, as a team would add one. It notes each request's id. */
final class SeenRequests implements Filter {
  private final Set<String> ids = ConcurrentHashMap.newKeySet();
  private final Set<String> answered = ConcurrentHashMap.newKeySet();

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    ids.add(MDC.get("requestId"));
    chain.doFilter(request, response);
    if (!request.isAsyncStarted()) {
      answered.add(MDC.get("requestId"));
    }
  }

  /** Whether the request was answered in its first pass through the filters. */
  boolean sawTheEndOf(Answer answer) {
    return answered.contains(answer.header("X-Request-Id"));
  }

  boolean saw(Answer answer) {
    return ids.contains(answer.header("X-Request-Id"));
  }
}
