package org.balanceservice.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;

/** One port before several instances. Successive requests for a path go to them in turn. */
final class Balancer implements AutoCloseable {
  private final List<Api> instances;
  private final HttpServer server;
  private final Map<String, Integer> turns = new ConcurrentHashMap<>();
  private final AtomicBoolean loseAnswer = new AtomicBoolean();

  Balancer(Instance... instances) throws IOException {
    this.instances = Stream.of(instances).map(Instance::api).toList();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::forward);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  /** The next write reaches its instance, and its caller gets a 502. */
  void loseNextWritesAnswer() {
    loseAnswer.set(true);
  }

  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      Answer answer = ask(exchange);
      if (!exchange.getRequestMethod().equals("GET") && loseAnswer.getAndSet(false)) {
        exchange.sendResponseHeaders(502, -1);
        return;
      }
      answer.headers().map().forEach(exchange.getResponseHeaders()::put);
      exchange.getResponseHeaders().remove("Transfer-Encoding");
      byte[] body = answer.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Answer ask(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().toString();
    Api api = instances.get(turns.merge(path, 1, Integer::sum) % instances.size());
    String key = exchange.getRequestHeaders().getFirst("Idempotency-Key");
    if (key != null) {
      api = api.with("Idempotency-Key", key);
    }
    var body = BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes());
    return api.send(exchange.getRequestMethod(), path, "application/json", body);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
