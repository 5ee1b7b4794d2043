package org.balanceservice.web;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.coyote.Response;
import org.balanceservice.account.Refusal;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import tools.jackson.core.io.JsonStringEncoder;

/** A finished answer, in a form that Spring MVC and the {@link FrontDoor} can both send. */
final class Reply {
  private static final byte[] EMPTY = {};

  private final int status;
  private final byte[] body;

  /** Names and values in turn. */
  private final List<String> headers = new ArrayList<>(12);

  private Reply(int status, byte[] body) {
    this.status = status;
    this.body = body;
    // An answer must never come from an HTTP cache without the service's say.
    with("Cache-Control", "private, no-cache");
  }

  static Reply empty(int status) {
    return new Reply(status, EMPTY);
  }

  static Reply json(int status, byte[] body) {
    return new Reply(status, body).with("Content-Type", "application/json");
  }

  /** An RFC 9457 problem document. */
  static Reply problem(Refusal refusal) {
    return problem(refusal, "");
  }

  /** {@code members} is JSON to add to the document: nothing, or a comma and further members. */
  static Reply problem(Refusal refusal, String members) {
    int status = refusal.problem().status();
    StringBuilder json = new StringBuilder(192);
    json.append("{\"type\":\"about:blank\",\"title\":\"")
        .append(HttpStatus.valueOf(status).getReasonPhrase());
    json.append("\",\"status\":")
        .append(status)
        .append(",\"code\":\"")
        .append(refusal.problem().code())
        .append("\",\"detail\":\"");
    JsonStringEncoder.getInstance().quoteAsString(refusal.detail(), json);
    json.append('"').append(members).append('}');
    Reply reply =
        new Reply(status, json.toString().getBytes(StandardCharsets.UTF_8))
            .with("Content-Type", "application/problem+json");
    return switch (status) {
      case 401 -> reply.with("WWW-Authenticate", "Bearer");
      case 429, 503 -> reply.with("Retry-After", "1");
      default -> reply;
    };
  }

  Reply with(String name, String value) {
    headers.add(name);
    headers.add(value);
    return this;
  }

  ResponseEntity<byte[]> toEntity() {
    ResponseEntity.BodyBuilder entity = ResponseEntity.status(status);
    for (int i = 0; i < headers.size(); i += 2) {
      entity.header(headers.get(i), headers.get(i + 1));
    }
    return body.length == 0 ? entity.build() : entity.body(body);
  }

  /** Writes straight to the connector, past the servlet layer's buffers and header parsing. */
  void send(Response response) throws IOException {
    writeHead(response);
    if (body.length > 0) {
      response.setContentLength(body.length);
      response.doWrite(ByteBuffer.wrap(body));
    }
  }

  /** Leaves a short reply in the servlet layer's buffer, and so never touches the socket. */
  void buffer(org.apache.catalina.connector.Response response) throws IOException {
    writeHead(response.getCoyoteResponse());
    response.getOutputStream().write(body);
  }

  /** Headers go as bytes, because Tomcat would make an encoder and two buffers for each string. */
  private void writeHead(Response response) {
    response.setStatus(status);
    for (int i = 0; i < headers.size(); i += 2) {
      byte[] name = headers.get(i).getBytes(StandardCharsets.ISO_8859_1);
      byte[] value = headers.get(i + 1).getBytes(StandardCharsets.ISO_8859_1);
      response.getMimeHeaders().addValue(name, 0, name.length).setBytes(value, 0, value.length);
    }
  }
}
