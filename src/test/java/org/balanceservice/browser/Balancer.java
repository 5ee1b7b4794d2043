package org.balanceservice.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Instance;
import org.balanceservice.testing.Unchecked;

/**
 * A round-robin proxy: repeats of a request go to the instances in turn. It serves them under a
 * prefix, so a page that used an absolute path would not work behind it.
 */
final class Balancer implements AutoCloseable {
  private static final String PREFIX = "/money";
  private static final List<String> FORWARDED =
      List.of("Authorization", "Idempotency-Key", "If-Match", "If-None-Match");

  /** Stands between one request and its instance. Null in place of the answer makes a 502. */
  private record Mishap(Pattern request, Function<Supplier<Answer>, Answer> effect) {}

  /** A request or an answer that is kept back until this is run. */
  static final class Delay implements Runnable {
    private final CompletableFuture<Void> begun = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Waits until the proxy has what it is to keep back. */
    Delay awaitStart() {
      begun.orTimeout(1, TimeUnit.MINUTES).join();
      return this;
    }

    @Override
    public void run() {
      ended.complete(null);
    }

    private void pass() {
      begun.complete(null);
      ended.orTimeout(1, TimeUnit.MINUTES).join();
    }
  }

  private final List<Api> instances;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, Integer> turns = new ConcurrentHashMap<>();
  private final Queue<Mishap> mishaps = new ConcurrentLinkedQueue<>();
  private final Queue<Integer> writtenTo = new ConcurrentLinkedQueue<>();
  private volatile boolean dropsKeys;

  Balancer(Instance... instances) {
    this.instances = Stream.of(instances).map(Instance::api).toList();
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server = Unchecked.get(() -> HttpServer.create(address, 0));
    server.createContext(PREFIX + "/", this::serve);
    server.setExecutor(threads);
    server.start();
  }

  URI console() {
    return Api.at(server.getAddress().getPort()).uri(PREFIX + "/");
  }

  /** For each request but a GET so far, the number of the instance that it went to. */
  List<Integer> writtenTo() {
    return List.copyOf(writtenTo);
  }

  /** The next request that matches, as in "POST /holds/.*", is served, but gets a 502. */
  void loseAnswerTo(String request) {
    once(
        request,
        instance -> {
          var unused = instance.get();
          return null;
        });
  }

  /** The next request that matches gets a 502 and reaches no instance. */
  void lose(String request) {
    once(request, instance -> null);
  }

  /**
   * The next request that matches is served, and its connection closed with no answer. A browser
   * that had used the connection before then sends the request again by itself.
   */
  void hangUpAfter(String request) {
    once(
        request,
        instance -> {
          var unused = instance.get();
          throw new IllegalStateException("The server closes the connection when a handler throws");
        });
  }

  /** The next request that matches reaches no instance, and gets this answer. */
  void answer(String request, int status, Map<String, String> headers, String body) {
    var all = HttpHeaders.of(Maps.transformValues(headers, List::of), (name, value) -> true);
    once(request, instance -> new Answer(status, all, body));
  }

  /** Keeps back the next request that matches, before it reaches an instance. */
  Delay hold(String request) {
    var delay = new Delay();
    once(
        request,
        instance -> {
          delay.pass();
          return instance.get();
        });
    return delay;
  }

  /** Keeps back the answer to the next request that matches. */
  Delay holdAnswerTo(String request) {
    return holdAnswerTo(request, answer -> answer);
  }

  private Delay holdAnswerTo(String request, UnaryOperator<Answer> afterwards) {
    var delay = new Delay();
    once(
        request,
        instance -> {
          Answer answer = instance.get();
          delay.pass();
          return afterwards.apply(answer);
        });
    return delay;
  }

  /** The next request that matches is served, and gets a 502 after the delay. */
  Delay holdAndLoseAnswerTo(String request) {
    return holdAnswerTo(request, answer -> null);
  }

  /** From now on the instances answer as they would to a key that has been revoked. */
  void dropKeys() {
    dropsKeys = true;
  }

  /** Whether each request that was to be lost or held has come. */
  boolean hasMetAll() {
    return mishaps.isEmpty();
  }

  private void once(String request, Function<Supplier<Answer>, Answer> effect) {
    mishaps.add(new Mishap(Pattern.compile(request), effect));
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().toString().substring(PREFIX.length());
      byte[] body = exchange.getRequestBody().readAllBytes();
      Supplier<Answer> instance = () -> forward(exchange, path, body);
      Answer answer =
          List.copyOf(mishaps).stream()
              .filter(
                  next -> next.request.matcher(exchange.getRequestMethod() + " " + path).matches())
              .filter(mishaps::remove)
              .findFirst()
              .map(Mishap::effect)
              .orElse(Supplier::get)
              .apply(instance);
      if (answer == null) {
        exchange.sendResponseHeaders(502, -1);
        return;
      }
      answer.headers().map().forEach(exchange.getResponseHeaders()::put);
      exchange.getResponseHeaders().remove("Transfer-Encoding");
      byte[] reply = answer.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.status(), reply.length == 0 ? -1 : reply.length);
      exchange.getResponseBody().write(reply);
    }
  }

  /** Null if the instance whose turn it is does not answer. */
  private Answer forward(HttpExchange exchange, String path, byte[] body) {
    String method = exchange.getRequestMethod();
    int turn = turns.merge(method + path, 1, Integer::sum) % instances.size();
    Api api = instances.get(turn);
    for (String name : FORWARDED) {
      String value = exchange.getRequestHeaders().getFirst(name);
      if (value != null && !(dropsKeys && name.equals("Authorization"))) {
        api = api.with(name, value);
      }
    }
    if (!method.equals("GET")) {
      writtenTo.add(turn);
    }
    String type = exchange.getRequestHeaders().getFirst("Content-Type");
    try {
      return type == null
          ? api.send(method, path)
          : api.send(method, path, type, BodyPublishers.ofByteArray(body));
    } catch (IllegalStateException unreachable) {
      return null;
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
  }
}
