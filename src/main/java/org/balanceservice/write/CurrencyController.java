package org.balanceservice.write;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.balanceservice.account.Currency;
import org.balanceservice.account.Problem;
import org.balanceservice.db.Database;
import org.balanceservice.db.LoadLimit;
import org.balanceservice.db.Settled;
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
final class CurrencyController {
  record NewCurrency(@Schema(minimum = "0", maximum = "18") Integer decimals) {}

  @Schema(name = "Currency")
  record CurrencyView(String code, int decimals) {}

  record Currencies(List<CurrencyView> currencies) {}

  private final CurrencyRows rows;
  private final Database database;
  private final LoadLimit loads;
  private final Settled settled;

  CurrencyController(CurrencyRows rows, Database database, LoadLimit loads, Settled settled) {
    this.rows = rows;
    this.database = database;
    this.loads = loads;
    this.settled = settled;
  }

  @Operation(summary = "List the currencies and other units")
  @GetMapping("/currencies")
  CompletableFuture<Currencies> listCurrencies() {
    return settled.run(
        timeline ->
            new Currencies(
                loads.read(rows::findAllByOrderByCode).stream()
                    .map(row -> new CurrencyView(row.getId(), row.decimals()))
                    .toList()));
  }

  @Operation(summary = "Add a unit, whose decimals never change")
  @ApiResponse(responseCode = "200")
  @ApiResponse(responseCode = "201")
  @PutMapping("/admin/currencies/{code}")
  CompletableFuture<ResponseEntity<CurrencyView>> addCurrency(
      @PathVariable String code, @RequestBody NewCurrency body) {
    Currency currency = new Currency(code, body.decimals);
    return settled.run(
        timeline -> {
          boolean added = loads.read(() -> add(currency));
          int decimals = loads.read(() -> rows.findById(code)).orElseThrow().decimals();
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
      database.dialect().durably(() -> rows.save(new CurrencyRow(currency)));
      return true;
    } catch (DataIntegrityViolationException taken) {
      return false;
    }
  }
}
