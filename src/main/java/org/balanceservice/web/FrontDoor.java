package org.balanceservice.web;

import jakarta.servlet.ServletException;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.tomcat.util.http.MimeHeaders;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The first thing that a request meets. It checks access for all of them, and itself answers the
 * plain GET of one account, because Spring MVC would cost more than everything else together. Any
 * other spelling of that request reaches the same {@link Reads} through {@link BalanceController}.
 */
@Component
final class FrontDoor extends ValveBase {
  private static final String ONE_ACCOUNT = "/balance/";
  private static final String PAGE_POLICY =
      "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'";

  private final Access access;
  private final Reads reads;
  private final Failures failures;
  private final Drain drain;

  FrontDoor(Access access, Reads reads, Failures failures, Drain drain) {
    super(true);
    this.access = access;
    this.reads = reads;
    this.failures = failures;
    this.drain = drain;
  }

  @Override
  public void invoke(Request request, Response response) throws IOException, ServletException {
    // A request that Tomcat has rejected only gets its error. One that resumes was checked before.
    Reply reply =
        response.isError() || request.isAsync() || request.isAsyncDispatching()
            ? null
            : answer(request, response);
    if (reply == null) {
      getNext().invoke(request, response);
    } else {
      reply.send(response.getCoyoteResponse());
    }
  }

  /** Null if the request may go on to the servlets. */
  private @Nullable Reply answer(Request request, Response response) {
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
      if (method.equals("GET") && path.startsWith(ONE_ACCOUNT)) {
        String id = path.substring(ONE_ACCOUNT.length());
        if (AccountId.isValid(id)) {
          return reads.one(new AccountId(id), request::getHeader);
        }
      }
      checkSpelling(path);
    } catch (RuntimeException e) {
      return failures.replyTo(e);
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
    return null;
  }

  /**
   * Spring MVC would drop a segment's end from a ';' on, and so act on an account that was not
   * named. For an empty segment it would answer 404, which a caller takes for "no such account".
   */
  private static void checkSpelling(String path) {
    if (path.startsWith(ONE_ACCOUNT)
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
