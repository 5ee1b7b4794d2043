package org.balanceservice.cache.redis;

import com.google.common.base.Throwables;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.util.concurrent.TimeUnit;
import org.balanceservice.support.QuietLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens after three failures in a row. It starts open, and its half-open trial is always a probe,
 * so no request pays for finding out whether Redis is back.
 */
final class Breaker {
  /** One late answer may be this process's own pause, which says nothing about Redis. */
  private static final int FAILURES_IN_A_ROW = 3;

  private static final Logger log = LoggerFactory.getLogger(Breaker.class);
  private static final CircuitBreakerConfig CONFIG =
      CircuitBreakerConfig.custom()
          .slidingWindowSize(FAILURES_IN_A_ROW)
          .minimumNumberOfCalls(FAILURES_IN_A_ROW)
          .failureRateThreshold(100)
          .permittedNumberOfCallsInHalfOpenState(1)
          .build();

  private final CircuitBreaker state;
  private final QuietLog failures = new QuietLog(log);
  private boolean reported;

  Breaker(String name) {
    state = CircuitBreaker.of(name, CONFIG);
    open();
  }

  boolean isClosed() {
    return state.getState() == CircuitBreaker.State.CLOSED;
  }

  void open() {
    state.transitionToOpenState();
  }

  /** Counts the end of a call. Null is a success. */
  void called(@Nullable Throwable failure) {
    if (failure == null) {
      state.onSuccess(0, TimeUnit.NANOSECONDS);
    } else {
      state.onError(0, TimeUnit.NANOSECONDS, failure);
    }
  }

  /** Counts the end of a probe, and returns whether the breaker is closed after it. */
  synchronized boolean probed(@Nullable Throwable failure) {
    if (!isClosed()) {
      state.transitionToHalfOpenState();
    }
    called(failure);
    if (failure != null) {
      reported |=
          failures.warn(state.getName() + " is unavailable: " + Throwables.getRootCause(failure));
    } else if (reported) {
      reported = false;
      log.info("{} is available", state.getName());
    }
    return isClosed();
  }
}
