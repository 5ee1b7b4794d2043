package org.balanceservice.web;

import java.time.Duration;
import java.util.Set;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.QoSHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.springframework.util.unit.DataSize;

/**
 * Bounds the requests that are inside Spring, where each costs tens of kilobytes. Others wait
 * outside for a moment, holding no thread, and then get 503. Each kind of request has a lane of its
 * own, so that a flood of one leaves room for the others.
 */
final class Admission extends QoSHandler {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** Room for usual headers and a usual body. */
  private static final int LEAST_BYTES_PER_CONNECTION = 24 << 10;

  private static final int MAX_INSIDE = (int) Math.min(HEAP / (512 << 10), 1024);
  private static final Duration MAX_WAIT = Duration.ofSeconds(1);
  private static final Set<String> LISTS =
      Set.of("history", "statement", "holds", "accounts", "export");

  private enum Lane {
    WRITES(MAX_INSIDE),
    READS(MAX_INSIDE),
    /** A long answer holds its thread for as long as the caller takes to read it. */
    LISTS(64),
    /** Long too, and anyone may ask for one. */
    PAGES(32);

    final int places;

    Lane(int places) {
      this.places = places;
    }
  }

  private final Lane lane;

  private Admission(Handler next, Lane lane, int maxConnections) {
    super(next);
    this.lane = lane;
    setMaxRequestCount(lane.places);
    setMaxSuspendedRequestCount(maxConnections / 2);
    setMaxSuspend(MAX_WAIT);
  }

  /** As many as the heap has room for, if each holds the largest headers that have not ended. */
  static int maxConnections(DataSize headerLimit) {
    long each = Math.max(headerLimit.toBytes(), LEAST_BYTES_PER_CONNECTION);
    return (int) Math.min(HEAP / each, 1 << 20);
  }

  /** The handlers between Jetty's selector, which must never block, and the servlets. */
  static Handler before(Handler servlets, int maxConnections) {
    Handler first = new ToThread(servlets);
    for (Lane lane : Lane.values()) {
      first = new Admission(first, lane, maxConnections);
    }
    return first;
  }

  static boolean isRead(String method) {
    return method.equals("GET") || method.equals("HEAD");
  }

  /** Null for probes, metrics and the status, which never wait and must work in an overload. */
  private static @Nullable Lane laneOf(Request request) {
    if (!isRead(request.getMethod())) {
      return Lane.WRITES;
    }
    String path = String.valueOf(request.getHttpURI().getCanonicalPath());
    if (path.contains("/swagger-ui/")
        || path.contains("/console/")
        || path.contains("/v3/api-docs")) {
      return Lane.PAGES;
    } else if (path.contains("/actuator/") || path.endsWith("/admin/status")) {
      return null;
    }
    return LISTS.contains(path.substring(path.lastIndexOf('/') + 1)) ? Lane.LISTS : Lane.READS;
  }

  @Override
  public boolean onConditionsMet(Request request, Response response, Callback callback)
      throws Exception {
    return laneOf(request) == lane
        ? super.onConditionsMet(request, response, callback)
        : nextHandler(request, response, callback);
  }

  /** Jetty's own would log each as a failure. */
  @Override
  protected void expireSuspended(Request request, Response response, Callback callback) {
    reject(request, response, callback, getRejectStatusCode());
  }

  /** Takes a request off the selector's thread. */
  private static final class ToThread extends Handler.Wrapper {
    ToThread(Handler servlets) {
      super(servlets);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
      request.getComponents().getExecutor().execute(() -> serve(request, response, callback));
      return true;
    }

    private void serve(Request request, Response response, Callback callback) {
      try {
        if (!super.handle(request, response, callback)) {
          Response.writeError(request, response, callback, 404);
        }
      } catch (Throwable failure) {
        callback.failed(failure);
      }
    }

    @Override
    public InvocationType getInvocationType() {
      return InvocationType.NON_BLOCKING;
    }
  }
}
