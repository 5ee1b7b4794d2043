package org.balanceservice.web;

import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;

/**
 * Receives a JSON body before its request gets a thread or a place, so a slow caller holds neither.
 * Jetty's EagerContentHandler bounds each body but not their sum, and keeps a network buffer for
 * each piece of one. Only the import streams its body, once its key has been checked.
 */
final class WholeBodies extends Handler.Wrapper {
  private static final String ARRIVED = WholeBodies.class.getName();

  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** The limit on connections covers this much, so large bodies can't crowd out usual ones. */
  private static final int FREE_BYTES = 16 << 10;

  private static final HttpField JSON = MimeTypes.Type.APPLICATION_JSON.getContentTypeField();

  /** Room for the bodies that are larger, in KiB. Parsed, a body takes a few times its size. */
  private final Semaphore largeBodies = room(HEAP / 32);

  private final Semaphore largeBatches = room(HEAP / 64);

  private final Routes routes;
  private final Failures failures;

  WholeBodies(Handler next, Routes routes, Failures failures) {
    super(next);
    this.routes = routes;
    this.failures = failures;
  }

  /** Empty if the request has no body, or streams it. */
  static byte[] bodyOf(HttpServletRequest request) {
    return request.getAttribute(ARRIVED) instanceof byte[] body ? body : new byte[0];
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws Exception {
    HttpFields headers = request.getHeaders();
    // Over HTTP/2, no header need announce a body.
    boolean mayHaveBody =
        request.getLength() > 0
            || headers.contains(HttpHeader.TRANSFER_ENCODING)
            || headers.contains(HttpHeader.CONTENT_TYPE)
            || request.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_2;
    if (!mayHaveBody || routes.of(request).maxBodyBytes() == Endpoint.STREAMED) {
      return super.handle(request, response, callback);
    }
    new Arriving(request, response, callback).receive();
    return true;
  }

  /** Gathers the body, and then stands for the request, with the body labelled as JSON. */
  private final class Arriving extends Request.Wrapper {
    private final Response response;
    private final Callback callback;
    private final HttpFields headers;
    private final Routes.Limits limits;
    private ByteArrayOutputStream received = new ByteArrayOutputStream(64);
    private boolean large;
    private Content.Chunk unread = Content.Chunk.EOF;

    Arriving(Request request, Response response, Callback callback) {
      super(request);
      this.response = response;
      this.callback = callback;
      limits = routes.of(request);
      HttpFields sent = request.getHeaders();
      this.headers =
          JSON.getValue().equals(sent.get(HttpHeader.CONTENT_TYPE))
              ? sent
              : HttpFields.build(sent).put(JSON).asImmutable();
    }

    void receive() {
      try {
        if (getLength() > limits.maxBodyBytes()) {
          throw tooLarge();
        }
        for (Content.Chunk chunk = super.read(); chunk != null; chunk = super.read()) {
          add(chunk);
          if (chunk.isLast()) {
            byte[] body = received.toByteArray();
            unread = Content.Chunk.from(ByteBuffer.wrap(body), true);
            setAttribute(ARRIVED, body);
            getHandler().handle(this, response, callback);
            return;
          }
        }
        super.demand(this::receive);
      } catch (Refusal refusal) {
        refuse(refusal);
      } catch (Exception e) {
        callback.failed(e);
      }
    }

    /** Discards the rest, or a caller who is still sending would see a reset and not the answer. */
    private void refuse(Refusal refusal) {
      response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
      received = new ByteArrayOutputStream(0);
      Runnable discard =
          () -> Content.Source.consumeAll(getWrapped(), Callback.from(callback::succeeded));
      failures.send(refusal, response, Callback.from(discard, callback::failed));
    }

    private void add(Content.Chunk chunk) throws IOException {
      try {
        int size = received.size() + chunk.remaining();
        if (Content.Chunk.isFailure(chunk)) {
          throw Problem.MALFORMED_REQUEST.because("The body did not arrive whole.");
        } else if (size > limits.maxBodyBytes()) {
          throw tooLarge();
        } else if (size > FREE_BYTES && !large) {
          takeRoom();
        }
        BufferUtil.writeTo(chunk.getByteBuffer(), received);
      } finally {
        chunk.release();
      }
    }

    private void takeRoom() {
      Semaphore room = limits.lane() == Lane.BATCHES ? largeBatches : largeBodies;
      int kibibytes = (int) (getLength() > 0 ? getLength() : limits.maxBodyBytes()) >> 10;
      if (!room.tryAcquire(kibibytes)) {
        throw Problem.OVERLOADED.because("Too many large bodies are arriving at once.");
      }
      large = true;
      Request.addCompletionListener(getWrapped(), failure -> room.release(kibibytes));
    }

    private Refusal tooLarge() {
      return Problem.TOO_LARGE.because(
          "A JSON body may be %d MiB at most here.".formatted(limits.maxBodyBytes() >> 20));
    }

    @Override
    public HttpFields getHeaders() {
      return headers;
    }

    @Override
    public Content.Chunk read() {
      Content.Chunk next = unread;
      unread = Content.Chunk.EOF;
      return next;
    }

    @Override
    public void demand(Runnable reader) {
      getContext().execute(reader);
    }
  }

  /** The largest body fits in any heap. */
  private static Semaphore room(long bytes) {
    return new Semaphore((int) (Math.max(bytes, Endpoint.LARGEST_BODY) >> 10));
  }
}
