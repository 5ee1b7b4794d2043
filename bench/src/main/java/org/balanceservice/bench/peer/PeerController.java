package org.balanceservice.bench.peer;

import java.math.BigDecimal;
import java.util.Set;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PeerController {
  record NewBalance(BigDecimal balance) {}

  private final Accounts accounts;
  private final PeerCache cache;

  PeerController(Accounts accounts, PeerCache cache) {
    this.accounts = accounts;
    this.cache = cache;
  }

  @GetMapping("/balance/{id}")
  ResponseEntity<AccountView> get(@PathVariable String id) {
    return ResponseEntity.ofNullable(cache.get(id, accounts::find));
  }

  /** Where ours reads a batch, so that one load fills every target. */
  @GetMapping("/balance")
  void fill(@RequestParam Set<String> ids) {
    cache.fill(ids, accounts::findAll);
  }

  @PutMapping("/balance/{id}")
  AccountView put(@PathVariable String id, @RequestBody NewBalance body) {
    AccountView committed = accounts.set(id, body.balance());
    cache.invalidate(id);
    return committed;
  }

  @PostMapping("/admin/cache/flush")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void flush() {
    cache.clear();
  }
}
