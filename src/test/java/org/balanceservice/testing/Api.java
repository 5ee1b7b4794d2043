package org.balanceservice.testing;

import com.google.common.collect.Maps;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.boot.ssl.pem.PemSslStoreDetails;
import tools.jackson.databind.JsonNode;

/** An immutable client for one instance. A failed connection throws IllegalStateException. */
public final class Api {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** The JDK's client sends this header itself, and refuses it from a caller. */
  private static final String EXPECT = "Expect";

  private final HttpClient http;
  private final String base;
  private final Map<String, String> headers;

  private Api(HttpClient http, String base, Map<String, String> headers) {
    this.http = http;
    this.base = base;
    this.headers = headers;
  }

  /** A client for the instance, or the proxy, on this loopback port. */
  public static Api at(int port) {
    return new Api(HTTP, "http://" + Ports.HOST + ":" + port, Map.of());
  }

  /** A client that puts this before every path. */
  public Api under(String prefix) {
    return new Api(http, base + prefix, headers);
  }

  /** A client that speaks TLS, and trusts the certificate in this PEM file. */
  public Api trusting(String certificate) {
    var trusted = new PemSslStoreBundle(null, PemSslStoreDetails.forCertificate(certificate));
    var client = HttpClient.newBuilder().sslContext(SslBundle.of(trusted).createSslContext());
    return new Api(
        client.version(HttpClient.Version.HTTP_1_1).build(),
        base.replace("http:", "https:"),
        headers);
  }

  /** A client with a connection of its own, which fails on any answer that is not HTTP/2. */
  public Api overHttp2() {
    var client = HttpClient.newBuilder().sslContext(http.sslContext());
    Api api = new Api(client.version(HttpClient.Version.HTTP_2).build(), base, headers);
    // In clear text, only a request with no body upgrades the connection.
    api.send("GET", "/index.html");
    return api;
  }

  /** A client that also sends this header. */
  public Api with(String header, String value) {
    var more = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
    more.putAll(headers);
    more.put(header, value);
    return new Api(http, base, more);
  }

  public Api withKey(String apiKey) {
    return with("Authorization", "Bearer " + apiKey);
  }

  /** A client that waits for 100 Continue before it sends a body. */
  public Api expectingContinue() {
    return with(EXPECT, "100-continue");
  }

  public URI uri(String path) {
    return URI.create(base + path);
  }

  /** Reads one account. For any other path, see {@link #send(String, String)}. */
  public Answer get(String id) {
    return send("GET", "/balance/" + id);
  }

  public Answer batch(String... ids) {
    return send("GET", "/balance?ids=" + String.join(",", ids));
  }

  public Answer put(String id, String balance) {
    return send("PUT", "/balance/" + id, "{\"balance\":\"" + balance + "\"}");
  }

  public Answer delete(String id) {
    return send("DELETE", "/balance/" + id);
  }

  public Answer adjust(String id, String amount, String idempotencyKey) {
    return with("Idempotency-Key", idempotencyKey)
        .send("POST", "/balance/" + id + "/adjustments", "{\"amount\":\"" + amount + "\"}");
  }

  public Answer history(String id) {
    return send("GET", "/balance/" + id + "/history");
  }

  /** The body of {@code /admin/status}. */
  public JsonNode status() {
    return send("GET", "/admin/status").expect(200).json();
  }

  /** One number of the status, by a JSON pointer such as {@code /database/loads}. */
  public long count(String pointer) {
    return status().requiredAt(pointer).asLong();
  }

  /** One word of the status, by a JSON pointer such as {@code /redis/state}. */
  public String state(String pointer) {
    return status().requiredAt(pointer).asString();
  }

  /** Whether the readiness probe answers 200. False when nothing listens. */
  public boolean isReady() {
    try {
      return send("GET", "/actuator/health/readiness").status() == 200;
    } catch (IllegalStateException unreachable) {
      return false;
    }
  }

  public Answer send(String method, String path) {
    return send(method, path, BodyPublishers.noBody());
  }

  public Answer send(String method, String path, String json) {
    return send(method, path, "application/json", BodyPublishers.ofString(json));
  }

  public Answer send(String method, String path, String contentType, BodyPublisher body) {
    return with("Content-Type", contentType).send(method, path, body);
  }

  /** Sends a body with no Content-Type. */
  public Answer send(String method, String path, BodyPublisher body) {
    var request = HttpRequest.newBuilder(uri(path)).timeout(Duration.ofMinutes(3));
    Maps.filterKeys(headers, name -> !name.equals(EXPECT)).forEach(request::header);
    request.expectContinue(headers.containsKey(EXPECT));
    var response =
        Unchecked.get(
            () -> http.send(request.method(method, body).build(), BodyHandlers.ofString()));
    if (response.version() != http.version()) {
      throw new AssertionError("The answer came over " + response.version());
    }
    return new Answer(response.statusCode(), response.headers(), response.body());
  }
}
