package org.balanceservice.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.testing.Answer;
import org.balanceservice.testing.Api;
import org.balanceservice.testing.Unchecked;

/** What the HTTP tests need beyond {@link Api}. */
public final class Client {
  private Client() {}

  /** An id that no other test uses. */
  public static String newId() {
    return UUID.randomUUID().toString();
  }

  /** Creates an account and returns its id. */
  public static String open(Api api, String balance) {
    String id = newId();
    api.put(id, balance).expect(201);
    return id;
  }

  /** The body's single quotes stand for double ones. */
  public static Answer put(Api api, String id, String json) {
    return api.send("PUT", "/balance/" + id, json(json));
  }

  /** The body's single quotes stand for double ones. */
  public static Answer adjust(Api api, String id, String key, String json) {
    return api.with("Idempotency-Key", key)
        .send("POST", "/balance/" + id + "/adjustments", json(json));
  }

  public static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  /** Checks that the answer is a problem document for this cause, and returns its detail. */
  public static String refused(Answer answer, Problem problem) {
    answer.expect(problem.status());
    assertThat(answer.header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(answer.code()).as(answer.body()).isEqualTo(problem.code());
    assertThat(answer.json().required("status").asInt()).isEqualTo(problem.status());
    String detail = answer.json().required("detail").asString();
    assertThat(detail).isNotBlank().doesNotContain("Exception");
    return detail;
  }

  /** Sends a request exactly as written, for what an HTTP client would correct or refuse. */
  public static Answer raw(int port, String methodAndPath, List<String> headers, String body) {
    List<String> lines = new ArrayList<>();
    lines.add(methodAndPath + " HTTP/1.1");
    if (headers.stream().noneMatch(header -> header.startsWith("Host:"))) {
      lines.add("Host: localhost");
    }
    lines.addAll(headers);
    lines.addAll(List.of("Connection: close", "", body));
    return Unchecked.get(
        () -> {
          try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(60_000);
            socket
                .getOutputStream()
                .write(String.join("\r\n", lines).getBytes(StandardCharsets.ISO_8859_1));
            socket.shutdownOutput();
            return parse(
                new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
          }
        });
  }

  public static Answer raw(int port, String methodAndPath, String... headers) {
    return raw(port, methodAndPath, Arrays.asList(headers), "");
  }

  private static Answer parse(String response) {
    String[] headAndBody = response.split("\r\n\r\n", 2);
    List<String> lines = headAndBody[0].lines().toList();
    Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line : lines.subList(1, lines.size())) {
      String[] nameAndValue = line.split(":", 2);
      headers.computeIfAbsent(nameAndValue[0], name -> new ArrayList<>()).add(nameAndValue[1]);
    }
    return new Answer(
        Integer.parseInt(lines.get(0).substring(9, 12)),
        HttpHeaders.of(headers, (name, value) -> true),
        headAndBody[1]);
  }
}
