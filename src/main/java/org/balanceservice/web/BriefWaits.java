package org.balanceservice.web;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.balanceservice.freshness.Time;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jetty.autoconfigure.JettyServerProperties;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

/**
 * Answers a controller's future on the request's own thread if it ends soon, as nearly all do.
 * Spring MVC would take every one through the filters and the mapping a second time. A longer wait,
 * or one that finds threads short, goes that way and holds no thread.
 */
@Component
final class BriefWaits implements WebMvcRegistrations {
  private static final Duration LONGEST = Duration.ofMillis(50);

  private final Semaphore threads;

  BriefWaits(JettyServerProperties jetty) {
    threads = new Semaphore(jetty.getThreads().getMax() / 2);
  }

  @Override
  public RequestMappingHandlerAdapter getRequestMappingHandlerAdapter() {
    return new RequestMappingHandlerAdapter() {
      @Override
      protected ServletInvocableHandlerMethod createInvocableHandlerMethod(HandlerMethod method) {
        return new ServletInvocableHandlerMethod(method) {
          @Override
          protected @Nullable Object doInvoke(@Nullable Object... arguments) throws Exception {
            Object answer = super.doInvoke(arguments);
            return answer instanceof CompletableFuture<?> future && endsSoon(future)
                ? future.join()
                : answer;
          }
        };
      }
    };
  }

  private boolean endsSoon(CompletableFuture<?> future) {
    if (!future.isDone() && threads.tryAcquire()) {
      try {
        Time.SYSTEM.await(future, System.nanoTime() + LONGEST.toNanos());
      } finally {
        threads.release();
      }
    }
    return future.isDone();
  }
}
