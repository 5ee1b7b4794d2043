package org.balanceservice.api;

import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.Receipt;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.util.UriUtils;

/** What the answers to all commands share. */
public final class WriteReply {
  private WriteReply() {}

  /** The account as the command left it: 201 if it was opened, and otherwise 200. */
  public static Function<Receipt, ResponseEntity<Account>> ofAccount(HttpServletRequest request) {
    String prefix = request.getContextPath();
    return receipt -> {
      Account account = receipt.account();
      var reply = status(receipt.created() ? 201 : 200, receipt);
      if (receipt.created()) {
        reply.header("Location", location(prefix + "/balance", account.id().value()));
      }
      return reply
          .eTag(EntityTags.of(account.tag()))
          .contentType(MediaType.APPLICATION_JSON)
          .body(account);
    };
  }

  public static String location(String collection, String id) {
    return collection + "/" + UriUtils.encodePathSegment(id, StandardCharsets.UTF_8);
  }

  /** The start of any command's answer, marked if it is a replay. */
  public static ResponseEntity.BodyBuilder status(int status, Receipt receipt) {
    ResponseEntity.BodyBuilder reply = ResponseEntity.status(status);
    return receipt.replayed() ? reply.header("Idempotent-Replayed", "true") : reply;
  }
}
