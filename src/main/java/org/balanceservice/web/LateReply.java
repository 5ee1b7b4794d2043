package org.balanceservice.web;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a request open, with no thread, until its reply is ready. */
final class LateReply implements AsyncListener {
  private static final Logger log = LoggerFactory.getLogger(LateReply.class);

  private final AsyncContext context;
  private final Response response;

  /** Once Tomcat has ended the request, its response object may be serving another caller. */
  private boolean ended;

  private LateReply(AsyncContext context, Response response) {
    this.context = context;
    this.response = response;
  }

  /** The reply must come within a bounded time, and never as a failure. */
  static void send(CompletableFuture<Reply> reply, Request request, Response response) {
    LateReply late = new LateReply(request.startAsync(request, response), response);
    late.context.setTimeout(0);
    late.context.addListener(late);
    var unused = reply.thenAccept(late::finish);
  }

  /**
   * Only fills the buffer. One of Tomcat's threads sends it, so a slow caller delays nobody here.
   */
  private synchronized void finish(Reply reply) {
    if (!ended) {
      ended = true;
      try {
        reply.buffer(response);
      } catch (IOException e) {
        log.debug("The caller has gone", e);
      } finally {
        context.complete();
      }
    }
  }

  @Override
  public synchronized void onComplete(AsyncEvent event) {
    ended = true;
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    finish(Reply.problem(Failures.forStatus(503)));
  }

  @Override
  public synchronized void onError(AsyncEvent event) {
    ended = true;
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}
}
