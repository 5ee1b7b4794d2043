package org.balanceservice.write;

import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.balanceservice.account.Account;
import org.balanceservice.account.Receipt;
import org.balanceservice.api.EntityTags;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.util.UriUtils;

/** The answer to a command on one account. */
final class AccountReply {
  private AccountReply() {}

  /** The account as the command left it: 201 if it was opened, and otherwise 200. */
  static Function<Receipt, ResponseEntity<Account>> to(HttpServletRequest request) {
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

  static String location(String collection, String id) {
    return collection + "/" + UriUtils.encodePathSegment(id, StandardCharsets.UTF_8);
  }

  /** The start of any command's answer, marked if it is a replay. */
  static ResponseEntity.BodyBuilder status(int status, Receipt receipt) {
    ResponseEntity.BodyBuilder reply = ResponseEntity.status(status);
    return receipt.replayed() ? reply.header("Idempotent-Replayed", "true") : reply;
  }
}
