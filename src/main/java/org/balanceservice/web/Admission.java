package org.balanceservice.web;

import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.balanceservice.api.Lane;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.QoSHandler;
import org.eclipse.jetty.util.Callback;
import org.springframework.util.unit.DataSize;

/**
 * Bounds the requests that are inside Spring, where each costs tens of kilobytes. Others wait
 * outside for a moment, holding no thread, and then get 503. Each {@link Lane} has its own places.
 */
final class Admission extends QoSHandler {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** Room for usual headers and a usual body. */
  private static final int LEAST_BYTES_PER_CONNECTION = 24 << 10;

  static final int MAX_INSIDE = (int) Math.min(HEAP / (512 << 10), 1024);
  private static final Duration MAX_WAIT = Duration.ofSeconds(1);

  private final Predicate<Request> applies;

  private Admission(Handler next, Predicate<Request> applies, int places, int waiting) {
    super(next);
    this.applies = applies;
    setMaxRequestCount(places);
    setMaxSuspendedRequestCount(waiting);
    setMaxSuspend(MAX_WAIT);
  }

  /** As many as the heap has room for, if each holds the largest headers that have not ended. */
  static int maxConnections(DataSize headerLimit) {
    long each = Math.max(headerLimit.toBytes(), LEAST_BYTES_PER_CONNECTION);
    return (int) Math.min(HEAP / each, 1 << 20);
  }

  /** The handlers between Jetty's selector, which must never block, and the servlets. */
  static Handler before(Handler servlets, Routes routes, int maxConnections, int threads) {
    Handler first = new ToThread(servlets);
    for (var lane : places(threads).entrySet()) {
      first =
          new Admission(
              first,
              request -> routes.of(request).lane() == lane.getKey(),
              lane.getValue(),
              maxConnections / 2);
    }
    return first;
  }

  /** A list or a page holds a thread while its caller reads, so together they get half at most. */
  private static Map<Lane, Integer> places(int threads) {
    int pages = Math.max(1, Math.min(32, threads / 6));
    return Map.of(
        Lane.WRITES,
        MAX_INSIDE,
        Lane.READS,
        MAX_INSIDE,
        Lane.BATCHES,
        MAX_INSIDE / 4,
        Lane.LISTS,
        2 * pages,
        Lane.PAGES,
        pages);
  }

  /** One HTTP/2 connection carries many requests, and each can hold what a connection could. */
  static Handler ofStreams(Handler next, Routes routes, int maxConnections) {
    Predicate<Request> isStream =
        request ->
            request.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_2
                && routes.of(request).lane() != Lane.NONE;
    return new Admission(next, isStream, maxConnections, 0);
  }

  static boolean isRead(String method) {
    return method.equals("GET") || method.equals("HEAD");
  }

  @Override
  public boolean onConditionsMet(Request request, Response response, Callback callback)
      throws Exception {
    return applies.test(request)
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
