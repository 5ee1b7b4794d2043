package org.balanceservice.testing;

import java.net.http.HttpHeaders;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP response. */
public record Answer(int status, HttpHeaders headers, String body) {
  /** Returns this answer, or fails the test with its body if it has another status. */
  public Answer expect(int expected) {
    if (status != expected) {
      throw new AssertionError("Expected " + expected + " but got " + status + ": " + body);
    }
    return this;
  }

  /** The header's first value, or null. */
  public String header(String name) {
    return headers.firstValue(name).orElse(null);
  }

  public JsonNode json() {
    return JsonMapper.shared().readTree(body);
  }

  public String balance() {
    return json().required("balance").asString();
  }

  public long version() {
    return json().required("version").asLong();
  }

  /** A problem's error code. */
  public String code() {
    return json().required("code").asString();
  }

  /** The tier that answered. */
  public String tier() {
    return header("X-Cache");
  }
}
