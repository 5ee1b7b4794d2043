package org.balanceservice.ledger.currencies;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Problem;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Lists the units of money, and adds one. */
@RestController
@Tag(name = "Accounts")
record CurrencyController(CurrencyRepository currencies, SettledReads reads) {
  record NewCurrency(@Schema(minimum = "0", maximum = "18") Integer decimals) {}

  @Schema(name = "Currency")
  record CurrencyView(String code, int decimals) {}

  record Currencies(List<CurrencyView> currencies) {}

  @Operation(summary = "List the currencies and other units")
  @GetMapping("/currencies")
  @Endpoint(scope = Scope.READ, lane = Lane.READS)
  CompletableFuture<Currencies> listCurrencies() {
    return reads.run(() -> new Currencies(currencies.findAllByOrderByCode(CurrencyView.class)));
  }

  @Operation(summary = "Add a unit, whose decimals never change")
  @ApiResponse(responseCode = "200")
  @ApiResponse(responseCode = "201")
  @PutMapping("/admin/currencies/{code}")
  @Endpoint(scope = Scope.ADMIN, lane = Lane.WRITES)
  CompletableFuture<ResponseEntity<CurrencyView>> addCurrency(
      @PathVariable String code, @RequestBody NewCurrency body) {
    Currency currency = new Currency(code, body.decimals);
    return reads.run(
        () -> {
          boolean added = add(currency);
          int decimals = currencies.findById(code).orElseThrow().decimals;
          if (decimals != currency.decimals()) {
            throw Problem.CURRENCY_EXISTS.because(
                "%s has %d decimals, and they never change.".formatted(code, decimals));
          }
          return ResponseEntity.status(added ? 201 : 200).body(new CurrencyView(code, decimals));
        });
  }

  /** False if the code is taken. */
  private boolean add(Currency currency) {
    try {
      return currencies.add(List.of(currency)) > 0;
    } catch (DataIntegrityViolationException taken) {
      return false;
    }
  }
}
