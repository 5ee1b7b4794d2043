package org.balanceservice.web;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.opentelemetry.sdk.trace.samplers.SamplingDecision;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Asks the configured sampler whether a read will be traced, before the fast path answers it. The
 * sampler decides by trace id, so a request that goes on must keep the id that was drawn here: with
 * a second draw, a rate of 0.1 would trace one cached read in a hundred.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
record Sampling(Sampler sampler, Supplier<ContextPropagators> propagators)
    implements Filter, IdGenerator {
  private static final String TRACE_ID = Sampling.class.getName();
  private static final ThreadLocal<@Nullable String> drawn = new ThreadLocal<>();
  private static final TextMapGetter<HttpFields> HEADERS =
      new TextMapGetter<>() {
        @Override
        @SuppressWarnings("deprecation") // Still abstract.
        public Iterable<String> keys(HttpFields headers) {
          return headers.getFieldNamesCollection();
        }

        @Override
        public @Nullable String get(@Nullable HttpFields headers, String name) {
          return headers == null ? null : headers.get(name);
        }
      };

  boolean isSampled(Request request) {
    Context parent =
        propagators
            .get()
            .getTextMapPropagator()
            .extract(Context.root(), request.getHeaders(), HEADERS);
    var caller = Span.fromContext(parent).getSpanContext();
    String id = caller.isValid() ? caller.getTraceId() : IdGenerator.random().generateTraceId();
    request.setAttribute(TRACE_ID, id);
    return sampler
            .shouldSample(parent, id, "http get", SpanKind.SERVER, Attributes.empty(), List.of())
            .getDecision()
        != SamplingDecision.DROP;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    drawn.set((String) request.getAttribute(TRACE_ID));
    request.removeAttribute(TRACE_ID);
    try {
      chain.doFilter(request, response);
    } finally {
      drawn.remove();
    }
  }

  @Override
  public String generateTraceId() {
    String id = drawn.get();
    return id == null ? IdGenerator.random().generateTraceId() : id;
  }

  @Override
  public String generateSpanId() {
    return IdGenerator.random().generateSpanId();
  }
}
