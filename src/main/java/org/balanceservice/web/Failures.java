package org.balanceservice.web;

import com.google.common.base.Throwables;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.balanceservice.api.BodyFaults;
import org.balanceservice.api.ProblemDocument;
import org.balanceservice.db.Outage;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.QuietLog;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.MissingServletRequestParameterException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Turns whatever went wrong into a problem document. No stack trace ever reaches a caller. Spring's
 * {@code ResponseEntityExceptionHandler} works only inside MVC, and the fast path, the limits and
 * Spring Security must send the same bytes.
 */
@RestControllerAdvice
final class Failures {
  private static final Logger log = LoggerFactory.getLogger(Failures.class);
  private static final Pattern MISNAMED = Pattern.compile("/balance/(.*(/$|//|;|%0[AaDd])|/|$)");

  private final QuietLog defects = new QuietLog(log);
  private final Map<Problem, Counter> shed = new EnumMap<>(Problem.class);

  Failures(MeterRegistry meters) {
    for (Problem problem : Problem.values()) {
      if (problem.status() == 429 || problem.status() == 503) {
        shed.put(
            problem,
            Counter.builder("balance.shed")
                .description("Requests refused with 429 or 503")
                .tag("cause", problem.code())
                .register(meters));
      }
    }
  }

  @ExceptionHandler
  void handle(Exception failure, HttpServletRequest request, HttpServletResponse response)
      throws Exception {
    if (response.isCommitted() || failure instanceof AsyncRequestNotUsableException) {
      // The caller has gone, or only a broken connection can say that the answer is incomplete.
      throw failure;
    }
    send(failure, request, response);
  }

  void send(Exception failure, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (failure instanceof ErrorResponse error) {
      error.getHeaders().getOrEmpty("Allow").forEach(allow -> response.setHeader("Allow", allow));
    }
    Refusal refusal = refusalFor(failure, request);
    byte[] body = document(refusal, response::setHeader);
    response.setStatus(refusal.status());
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }

  /** For a request that has not reached the servlets. */
  void send(Refusal refusal, Response response, Callback callback) {
    byte[] body = document(refusal, response.getHeaders()::put);
    response.setStatus(refusal.status());
    response.write(true, ByteBuffer.wrap(body), callback);
  }

  /** For an error of which only the status is known. */
  static Refusal forStatus(int status, HttpServletRequest request) {
    return forStatus(status, request.getRequestURI().substring(request.getContextPath().length()));
  }

  /** The path is the part below the context path. */
  static Refusal forStatus(int status, String path) {
    // A 404 would pass for "no such account".
    if ((status == 400 || status == 404) && MISNAMED.matcher(path).lookingAt()) {
      return Problem.INVALID_ACCOUNT_ID.because(
          Refusal.quote(path)
              + " names no account: an id is never empty and has no '/', ';' or line break.");
    }
    return switch (status) {
      case 404 -> Problem.NOT_FOUND.because("There is nothing at this path. See /swagger-ui.html.");
      case 405 -> Problem.METHOD_NOT_ALLOWED.because("This path does not take this method.");
      case 406 ->
          Problem.NOT_ACCEPTABLE.because("No type that the Accept header names is on offer here.");
      case 413 -> Problem.TOO_LARGE.because("The request is too large.");
      case 415 ->
          Problem.UNSUPPORTED_MEDIA_TYPE.because("This path does not take this Content-Type.");
      case 500 ->
          Problem.INTERNAL_ERROR.because("The service failed unexpectedly. Its log has the cause.");
      case 503 -> Problem.OVERLOADED.because("The service could not answer in time.");
      default ->
          Problem.MALFORMED_REQUEST.because(
              "The request is not valid HTTP, its path has a character that is not allowed, or its headers pass 48 KiB.");
    };
  }

  private byte[] document(Refusal refusal, BiConsumer<String, String> headers) {
    Counter counter = shed.get(refusal.problem());
    if (counter != null) {
      counter.increment();
    }
    headers.accept("Content-Type", "application/problem+json");
    headers.accept("Cache-Control", MvcConfiguration.CACHE_CONTROL);
    ProblemDocument.headersFor(refusal.status()).forEach(headers);
    return ProblemDocument.json(refusal);
  }

  private Refusal refusalFor(Throwable failure, HttpServletRequest request) {
    if (failure instanceof HttpMessageNotReadableException
        && failure.getCause() instanceof JacksonException json) {
      return BodyFaults.refusalFor(
          json, () -> JsonMapper.shared().readTree(WholeBodies.bodyOf(request)));
    }
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof Refusal refusal) {
        return refusal;
      }
    }
    if (failure instanceof HttpMessageNotReadableException) {
      return BodyFaults.notOneObject();
    } else if (failure instanceof MethodArgumentTypeMismatchException mismatch) {
      return Problem.INVALID_PARAMETER.because(
          "%s is not a valid value for '%s'."
              .formatted(Refusal.quote(String.valueOf(mismatch.getValue())), mismatch.getName()));
    } else if (failure instanceof MissingServletRequestParameterException missing) {
      return Problem.INVALID_PARAMETER.because(
          "The parameter '" + missing.getParameterName() + "' is required.");
    } else if (failure instanceof HttpException) {
      return Problem.INVALID_PARAMETER.because("The query string can't be decoded.");
    } else if (failure instanceof ErrorResponse error) {
      return forStatus(error.getStatusCode().value(), request);
    }
    return refusalFor(failure);
  }

  /** For a failure that is no fault of the request's form. */
  Refusal refusalFor(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    } else if (failure instanceof CompletionException && failure.getCause() != null) {
      return refusalFor(failure.getCause());
    }
    return Outage.refusalFor(failure)
        .orElseGet(
            () -> {
              if (defects.warn("A request failed unexpectedly")) {
                log.error("The cause", failure);
              }
              return forStatus(500, "");
            });
  }
}
