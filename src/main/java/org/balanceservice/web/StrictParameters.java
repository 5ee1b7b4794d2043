package org.balanceservice.web;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * Refuses what the controller would ignore: a query parameter that it does not declare, a second
 * value where it takes one, an empty one that would stand for its default, or a body if it takes
 * none.
 */
final class StrictParameters implements HandlerInterceptor {
  private static final Pattern NO_FIELDS = Pattern.compile("\\s*+(\\{\\s*+}\\s*+)?");
  private static final DefaultParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();

  private final Map<HandlerMethod, Map<String, Class<?>>> declared = new ConcurrentHashMap<>();

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (request.getDispatcherType() != DispatcherType.REQUEST
        || !MvcConfiguration.isOurs(handler)) {
      return true;
    }
    HandlerMethod method = (HandlerMethod) handler;
    if (request.getQueryString() != null) {
      Map<String, Class<?>> known =
          declared.computeIfAbsent(method, StrictParameters::parametersOf);
      request.getParameterMap().forEach((name, values) -> check(name, values, known));
    }
    byte[] body = WholeBodies.bodyOf(request);
    if (body.length > 0
        && !takesBody(method)
        && !NO_FIELDS.matcher(new String(body, StandardCharsets.UTF_8)).matches()) {
      throw Problem.UNKNOWN_FIELD.because("This request takes no body.");
    }
    return true;
  }

  private static boolean takesBody(HandlerMethod method) {
    for (MethodParameter parameter : method.getMethodParameters()) {
      if (parameter.hasParameterAnnotation(RequestBody.class)) {
        return true;
      }
    }
    return false;
  }

  private static void check(String name, String[] values, Map<String, Class<?>> known) {
    Class<?> type = known.get(name);
    if (type == null) {
      throw Problem.INVALID_PARAMETER.because(
          "%s is not a parameter here. This request takes %s."
              .formatted(
                  Refusal.quote(name),
                  known.isEmpty() ? "none" : String.join(", ", known.keySet())));
    } else if (type != List.class
        && (values.length > 1 || (values[0].isBlank() && type != String.class))) {
      throw Problem.INVALID_PARAMETER.because("'" + name + "' takes one value.");
    }
  }

  private static Map<String, Class<?>> parametersOf(HandlerMethod method) {
    Map<String, Class<?>> types = new LinkedHashMap<>();
    for (MethodParameter parameter : method.getMethodParameters()) {
      RequestParam declared = parameter.getParameterAnnotation(RequestParam.class);
      if (declared != null) {
        parameter.initParameterNameDiscovery(NAMES);
        types.put(
            declared.name().isEmpty() ? parameter.getParameterName() : declared.name(),
            parameter.getParameterType());
      }
    }
    return types;
  }
}
