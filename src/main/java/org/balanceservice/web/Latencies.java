package org.balanceservice.web;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.balanceservice.ledger.accounts.ReadController;
import org.balanceservice.support.Latency;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * The histograms {@code balance.read} and {@code balance.write}. Buckets on Boot's {@code
 * http.server.requests} would have to take every read, and would be kept for each route and status.
 */
@Component
final class Latencies implements HandlerInterceptor {
  /** A histogram costs about as much as a near hit, so only a sample of reads is timed. */
  private static final int TIMED_ONE_IN = 16;

  private final Timer reads;
  private final Timer writes;

  Latencies(MeterRegistry meters) {
    reads = Latency.timer("balance.read", "Time to answer one read in " + TIMED_ONE_IN, meters);
    writes = Latency.timer("balance.write", "From a write's arrival to its answer", meters);
  }

  void read(long nanos) {
    if (ThreadLocalRandom.current().nextInt(TIMED_ONE_IN) == 0) {
      reads.record(nanos, TimeUnit.NANOSECONDS);
    }
  }

  @Override
  public void afterCompletion(
      HttpServletRequest request,
      HttpServletResponse response,
      Object handler,
      @Nullable Exception failure) {
    if (MvcConfiguration.isOurs(handler)) {
      HandlerMethod method = (HandlerMethod) handler;
      long began = ServletContextRequest.getServletContextRequest(request).getBeginNanoTime();
      long nanos = System.nanoTime() - began;
      if (Endpoints.takesACommand(method)) {
        writes.record(nanos, TimeUnit.NANOSECONDS);
      } else if (method.getBeanType() == ReadController.class) {
        read(nanos);
      }
    }
  }
}
