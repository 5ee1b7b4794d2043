package org.balanceservice.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Ports;
import org.balanceservice.testing.Unchecked;

/**
 * Passes every request to the service, and may then lose the answer. Each answer gains a field, as
 * from a later release.
 */
final class LossyProxy implements AutoCloseable {
  /** What the caller gets in place of the answer. */
  enum Loss {
    NONE(0),
    HANG_UP(0),
    SILENCE(0),
    HALF_A_BODY(0),
    HALF_A_BODY_THEN_SILENCE(0),
    UNAUTHORIZED(401),
    TOO_MANY_REQUESTS(429),
    INTERNAL_ERROR(500),
    BAD_GATEWAY(502),
    UNAVAILABLE(503),
    GATEWAY_TIMEOUT(504);

    private final int status;

    Loss(int status) {
      this.status = status;
    }
  }

  /** What the service answered, and what became of that. */
  record Exchange(String path, Answer answer, Loss loss) {
    boolean replayed() {
      return answer.header("Idempotent-Replayed") != null;
    }

    boolean lostAfterItsCommit() {
      return loss != Loss.NONE && answer.status() / 100 == 2 && !replayed();
    }
  }

  private static final List<String> FORWARDED =
      List.of("Authorization", "Content-Type", "Idempotency-Key", "If-None-Match");

  private final Api service;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Exchange> exchanges = new ConcurrentLinkedQueue<>();
  private volatile Supplier<Loss> losses = () -> Loss.NONE;

  LossyProxy(Api service) {
    this.service = service;
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server = Unchecked.get(() -> HttpServer.create(address, 0));
    server.createContext("/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://" + Ports.HOST + ":" + server.getAddress().getPort();
  }

  /** Asks this about each answer from now on. */
  void lose(Supplier<Loss> next) {
    losses = next;
  }

  void loseOnce(Loss loss) {
    var left = new ConcurrentLinkedQueue<>(List.of(loss));
    lose(() -> left.remove(loss) ? loss : Loss.NONE);
  }

  List<Exchange> exchanges() {
    return List.copyOf(exchanges);
  }

  /** An exchange that is left open stays silent, and an exception closes its connection. */
  private void serve(HttpExchange exchange) throws IOException {
    Answer answer = forward(exchange);
    Loss loss = losses.get();
    exchanges.add(new Exchange(exchange.getRequestURI().getRawPath(), answer, loss));
    byte[] body = answer.body().replace("{\"", "{\"later\":[1],\"").getBytes(UTF_8);
    // On a connection that is used again, this server's body waits for a delayed TCP ack.
    exchange.getResponseHeaders().add("Connection", "close");
    switch (loss) {
      case NONE -> reply(exchange, answer.status(), body);
      case SILENCE -> {}
      case HANG_UP -> throw new IOException("Hanging up");
      case HALF_A_BODY, HALF_A_BODY_THEN_SILENCE -> {
        exchange.sendResponseHeaders(answer.status(), body.length);
        exchange.getResponseBody().write(body, 0, body.length / 2);
        exchange.getResponseBody().flush();
        if (loss == Loss.HALF_A_BODY) {
          throw new IOException("Hanging up");
        }
      }
      default -> reply(exchange, loss.status, "{\"code\":\"from_the_proxy\"}".getBytes(UTF_8));
    }
  }

  private Answer forward(HttpExchange exchange) throws IOException {
    Api api = service;
    for (String name : FORWARDED) {
      String value = exchange.getRequestHeaders().getFirst(name);
      api = value == null ? api : api.with(name, value);
    }
    var body = BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes());
    return api.send(exchange.getRequestMethod(), exchange.getRequestURI().toString(), body);
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }
}
