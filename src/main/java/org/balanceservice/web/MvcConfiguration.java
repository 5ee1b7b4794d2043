package org.balanceservice.web;

import io.micrometer.observation.ObservationPredicate;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverters;
import org.springframework.web.accept.ContentNegotiationStrategy;
import org.springframework.web.accept.HeaderContentNegotiationStrategy;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.ContentNegotiationConfigurer;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.json.JsonMapper;

/** What holds for every controller, with nothing written in it. */
@Configuration(proxyBeanMethods = false)
class MvcConfiguration implements WebMvcConfigurer {
  /** An answer must never come from an HTTP cache without the service's say. */
  static final String CACHE_CONTROL = "private, no-cache";

  private static final String OURS = MvcConfiguration.class.getName();

  private final JsonMapper json;
  private final Latencies latencies;

  MvcConfiguration(JsonMapper json, Latencies latencies) {
    this.latencies = latencies;
    this.json = json;
  }

  @Override
  public void configureMessageConverters(HttpMessageConverters.ServerBuilder converters) {
    converters.withJsonConverter(new SizedJson(json));
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(latencies);
    registry.addInterceptor(new StrictParameters());
    registry.addInterceptor(new RequestHeaders());
    registry.addInterceptor(
        new HandlerInterceptor() {
          @Override
          public boolean preHandle(
              HttpServletRequest request, HttpServletResponse response, Object handler) {
            if (request.getDispatcherType() == DispatcherType.REQUEST && isOurs(handler)) {
              request.setAttribute(OURS, true);
              response.setHeader("Cache-Control", CACHE_CONTROL);
            }
            return true;
          }
        });
  }

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(new RequestHeaders());
  }

  /** The API's answers have one type each, so no Accept header can fail work that was done. */
  @Override
  public void configureContentNegotiation(ContentNegotiationConfigurer configurer) {
    ContentNegotiationStrategy byHeader = new HeaderContentNegotiationStrategy();
    List<MediaType> ours = List.of(MediaType.APPLICATION_JSON, MediaType.ALL);
    configurer.strategies(
        List.of(
            request ->
                request.getAttribute(OURS, RequestAttributes.SCOPE_REQUEST) != null
                    ? ours
                    : byHeader.resolveMediaTypes(request)));
  }

  /** Boot's welcome page and health endpoint answer some errors with a status alone. */
  @Bean
  FilterRegistrationBean<Filter> problemsForBareErrors() {
    FilterRegistrationBean<Filter> filter =
        new FilterRegistrationBean<>(
            (request, response, chain) -> {
              chain.doFilter(request, response);
              if (response instanceof HttpServletResponse answer
                  && answer.getStatus() >= 400
                  && answer.getContentType() == null
                  && !answer.isCommitted()) {
                answer.sendError(answer.getStatus());
              }
            });
    filter.addUrlPatterns("", "/actuator/*");
    return filter;
  }

  /** With no tracing, the spans inside a request would only be timers that nobody asked for. */
  @Bean
  ObservationPredicate spansOnlyForTraces(Environment environment) {
    boolean traces = TelemetryOnDemand.traces(environment);
    return (name, context) -> traces || !name.startsWith("balance.");
  }

  static boolean isOurs(Object handler) {
    return handler instanceof HandlerMethod method
        && method.getBeanType().getName().startsWith("org.balanceservice.");
  }
}
