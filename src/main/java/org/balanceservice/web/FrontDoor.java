package org.balanceservice.web;

import jakarta.servlet.ServletException;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.tomcat.util.http.MimeHeaders;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.concurrent.FewThreads;
import org.springframework.stereotype.Component;

/**
 * The first thing that a request meets. It checks access, then offers it to the {@link Shortcuts}.
 */
@Component
final class FrontDoor extends ValveBase {
  private static final String PAGE_POLICY =
      "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";

  private final Access access;
  private final Shortcuts shortcuts;
  private final Failures failures;
  private final Drain drain;

  FrontDoor(Access access, Shortcuts shortcuts, Failures failures, Drain drain) {
    super(true);
    this.access = access;
    this.shortcuts = shortcuts;
    this.failures = failures;
    this.drain = drain;
  }

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    // A request that Tomcat has rejected only gets its error. One that resumes was checked before.
    if (response.isError()
        || request.isAsync()
        || request.isAsyncDispatching()
        || !answer(request, response)) {
      FewThreads.aboutToWait();
      getNext().invoke(request, response);
    }
  }

  /** Returns false if the request goes on to the servlets. */
  private boolean answer(Request request, Response response) throws IOException {
    String method = request.getMethod();
    String path = request.getRequestURI();
    Scope needed = Scope.neededFor(method, path);
    if (drain.isDraining()) {
      response.setHeader("Connection", "close");
    }
    try {
      access.check(needed, request::getHeader);
      if (needed != Scope.NONE) {
        drain.noteRequest();
      }
      if (shortcuts.take(request, response)) {
        return true;
      }
      checkSpelling(path);
    } catch (RuntimeException e) {
      if (response.isError()) {
        // Tomcat has found the body broken, and answers for itself.
        return false;
      }
      failures.replyTo(e).send(response.getCoyoteResponse());
      return true;
    }
    dropIdleHeaders(request, path);
    if (needed == Scope.NONE) {
      response.setHeader("X-Content-Type-Options", "nosniff");
      response.setHeader(
          "Content-Security-Policy",
          path.startsWith("/swagger-ui")
              ? PAGE_POLICY + "; style-src 'self' 'unsafe-inline'"
              : PAGE_POLICY);
    }
    return false;
  }

  /**
   * Spring MVC would drop a segment's end from a ';' on, and so act on an account that was not
   * named. For an empty segment it would answer 404, which a caller takes for "no such account".
   */
  private static void checkSpelling(String path) {
    if (path.startsWith(Shortcuts.ONE_ACCOUNT)
        && (path.endsWith("/") || path.contains("//") || path.contains(";"))) {
      throw Problem.INVALID_ACCOUNT_ID.because(
          Refusal.quote(path) + " names no account: an id is never empty and has no '/' or ';'.");
    } else if (path.contains(";")) {
      throw Problem.MALFORMED_REQUEST.because("A path may not contain ';'.");
    }
  }

  /**
   * The API's answers have one type each, and a wildcard names no type. Spring MVC would still
   * parse these headers, and could fail a request over them after its work was done.
   */
  private static void dropIdleHeaders(Request request, String path) {
    MimeHeaders headers = request.getCoyoteRequest().getMimeHeaders();
    if (path.startsWith("/balance") || path.startsWith("/admin/")) {
      headers.removeHeader("Accept");
    }
    String type = headers.getHeader("Content-Type");
    if (type != null && type.contains("*")) {
      headers.removeHeader("Content-Type");
    }
  }
}
