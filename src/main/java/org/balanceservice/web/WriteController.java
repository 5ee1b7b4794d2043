package org.balanceservice.web;

import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.AccountId;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

/** Routes the writes that {@link Shortcuts} leaves to Spring MVC. */
@RestController
final class WriteController {
  private final Writes writes;

  WriteController(Writes writes) {
    this.writes = writes;
  }

  @PutMapping("/balance/{id}")
  CompletableFuture<ResponseEntity<byte[]>> set(
      @PathVariable String id, HttpServletRequest request) {
    return writes.set(new AccountId(id), request).thenApply(Reply::toEntity);
  }

  @PostMapping("/balance/{id}/adjustments")
  CompletableFuture<ResponseEntity<byte[]>> adjust(
      @PathVariable String id, HttpServletRequest request) {
    return writes.adjust(new AccountId(id), request).thenApply(Reply::toEntity);
  }

  @DeleteMapping("/balance/{id}")
  CompletableFuture<ResponseEntity<byte[]>> delete(
      @PathVariable String id, HttpServletRequest request) {
    return writes.delete(new AccountId(id), request).thenApply(Reply::toEntity);
  }
}
