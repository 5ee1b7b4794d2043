package org.balanceservice.api;

import java.util.LinkedHashMap;
import java.util.Map;
import org.balanceservice.ledger.rules.Refusal;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import tools.jackson.databind.json.JsonMapper;

/** A refusal as RFC 9457 has it. */
public final class ProblemDocument {
  private ProblemDocument() {}

  public static byte[] json(Refusal refusal) {
    return json(refusal, Map.of());
  }

  /** The whole answer, with any further members in its body. */
  public static ResponseEntity<byte[]> entity(Refusal refusal, Map<String, ?> members) {
    int status = refusal.status();
    return ResponseEntity.status(status)
        .contentType(MediaType.APPLICATION_PROBLEM_JSON)
        .headers(headers -> headersFor(status).forEach(headers::set))
        .body(json(refusal, members));
  }

  /** The headers that HTTP wants with this status. */
  public static Map<String, String> headersFor(int status) {
    return switch (status) {
      case 401 -> Map.of("WWW-Authenticate", "Bearer");
      case 429, 503 -> Map.of("Retry-After", "1");
      default -> Map.of();
    };
  }

  private static byte[] json(Refusal refusal, Map<String, ?> members) {

    Map<String, Object> document = new LinkedHashMap<>();
    document.put("type", "about:blank");
    document.put("title", HttpStatus.valueOf(refusal.status()).getReasonPhrase());
    document.put("status", refusal.status());
    document.put("code", refusal.problem().code());
    document.put("detail", refusal.detail());
    document.putAll(refusal.facts());
    document.putAll(members);
    return JsonMapper.shared().writeValueAsBytes(document);
  }
}
