package org.balanceservice.web;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.balanceservice.api.Caller;
import org.balanceservice.api.EntityTags;
import org.balanceservice.api.KeyRequired;
import org.balanceservice.api.Sender;
import org.balanceservice.ledger.rules.Preconditions;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * The headers that limit what a request may do. A controller applies the conditions by declaring
 * {@link Preconditions}, and the idempotency key by declaring a {@link Sender}. Whichever it does
 * not declare is refused here, so a new endpoint can't ignore one.
 */
final class RequestHeaders implements HandlerMethodArgumentResolver, HandlerInterceptor {
  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (request.getDispatcherType() == DispatcherType.REQUEST && MvcConfiguration.isOurs(handler)) {
      HandlerMethod method = (HandlerMethod) handler;
      refuseUnlessDeclared("If-Match", Preconditions.class, method, request);
      // A read changes nothing, and its whole answer is right whatever these three say.
      if (!Admission.isRead(request.getMethod())) {
        refuseUnlessDeclared("If-None-Match", Preconditions.class, method, request);
        refuseUnlessDeclared("Idempotency-Key", Sender.class, method, request);
        if (request.getHeader("If-Unmodified-Since") != null) {
          throw notApplied("If-Unmodified-Since");
        }
      }
    }
    return true;
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.getParameterType() == Preconditions.class
        || parameter.getParameterType() == Sender.class;
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer model,
      NativeWebRequest webRequest,
      @Nullable WebDataBinderFactory binders) {
    var request = Objects.requireNonNull(webRequest.getNativeRequest(HttpServletRequest.class));
    return parameter.getParameterType() == Sender.class
        ? sender(request, parameter.hasParameterAnnotation(KeyRequired.class))
        : conditions(request);
  }

  private static void refuseUnlessDeclared(
      String header, Class<?> type, HandlerMethod method, HttpServletRequest request) {
    if (request.getHeader(header) != null
        && Stream.of(method.getMethodParameters())
            .noneMatch(parameter -> parameter.getParameterType() == type)) {
      throw notApplied(header);
    }
  }

  private static Refusal notApplied(String header) {
    return Problem.INVALID_HEADER.because(
        "This request does not take the header " + header + ". Send it without.");
  }

  /** On a read, If-None-Match asks for 304 and is no cause for a refusal. */
  private static Preconditions conditions(HttpServletRequest request) {
    return new Preconditions(
        EntityTags.versions(request, "If-Match"),
        Admission.isRead(request.getMethod())
            ? null
            : EntityTags.versions(request, "If-None-Match"));
  }

  private static Sender sender(HttpServletRequest request, boolean needsKey) {
    String key = idempotencyKey(request);
    if (key == null && needsKey) {
      throw Problem.IDEMPOTENCY_KEY_REQUIRED.because(
          "This request needs an Idempotency-Key header, so that a retry can't apply it twice.");
    }
    return new Sender(Caller.actor(request.getUserPrincipal()), key);
  }

  private static @Nullable String idempotencyKey(HttpServletRequest request) {
    List<String> sent = Collections.list(request.getHeaders("Idempotency-Key"));
    if (sent.isEmpty()) {
      return null;
    }
    String key = Sender.parseKey(sent.get(0));
    if (sent.size() > 1 || key == null) {
      throw Problem.INVALID_HEADER.because(
          "Send one Idempotency-Key, of 1 to 255 printable ASCII characters.");
    }
    return key;
  }
}
