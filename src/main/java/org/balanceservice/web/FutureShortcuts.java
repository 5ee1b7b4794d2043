package org.balanceservice.web;

import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

/**
 * Spring MVC answers a controller's future in a second pass. This spares what that pass repeats.
 */
@Component
final class FutureShortcuts implements WebMvcRegistrations {
  /** A future that has already ended, as most reads have, is answered in the first pass. */
  @Override
  public RequestMappingHandlerAdapter getRequestMappingHandlerAdapter() {
    return new RequestMappingHandlerAdapter() {
      @Override
      protected ServletInvocableHandlerMethod createInvocableHandlerMethod(HandlerMethod method) {
        return new ServletInvocableHandlerMethod(method) {
          @Override
          protected @Nullable Object doInvoke(@Nullable Object... arguments) throws Exception {
            Object answer = super.doInvoke(arguments);
            return answer instanceof CompletableFuture<?> future && future.isDone()
                ? future.join()
                : answer;
          }
        };
      }
    };
  }

  /** A request that resumes with its result is not matched against every route again. */
  @Override
  public RequestMappingHandlerMapping getRequestMappingHandlerMapping() {
    return new RequestMappingHandlerMapping() {
      @Override
      protected @Nullable HandlerMethod getHandlerInternal(HttpServletRequest request)
          throws Exception {
        return WebAsyncUtils.getAsyncManager(request).hasConcurrentResult()
                && request.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE)
                    instanceof HandlerMethod found
                && MvcConfiguration.isOurs(found)
            ? found.createWithResolvedBean()
            : super.getHandlerInternal(request);
      }
    };
  }
}
