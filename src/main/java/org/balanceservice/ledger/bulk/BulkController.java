package org.balanceservice.ledger.bulk;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.IOUtils;
import org.balanceservice.api.Caller;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.ProblemDocument;
import org.balanceservice.api.Scope;
import org.balanceservice.db.Pool;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.history.AllAccounts;
import org.balanceservice.ledger.history.PastTimes;
import org.balanceservice.ledger.rules.IdRange;
import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.support.Spool;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.propertyeditors.CustomBooleanEditor;
import org.springframework.http.HttpHeaders;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Import and export. */
@RestController
final class BulkController {
  private static final String CSV = "text/csv";
  private static final String HOW_TO_SEND =
      " Send the file itself as the body: curl --data-binary @balances.csv -H 'Content-Type: text/csv'.";

  private final Importer importer;
  private final ExportCsv csv;
  private final PastTimes times;
  private final SettledReads reads;
  private final Semaphore exporting = new Semaphore(1);

  BulkController(Importer importer, ExportCsv csv, PastTimes times, SettledReads reads) {
    this.importer = importer;
    this.csv = csv;
    this.times = times;
    this.reads = reads;
  }

  @Operation(summary = "Import a CSV file: all rows or none")
  @RequestBody(
      required = true,
      content = @Content(mediaType = CSV, schema = @Schema(type = "string")))
  @PostMapping("/admin/import")
  @Endpoint(scope = Scope.ADMIN, lane = Lane.WRITES, maxBodyBytes = Endpoint.STREAMED)
  ImportReport importAccounts(
      @Parameter(description = "Only check and report.") @RequestParam(defaultValue = "false")
          boolean dryRun,
      @Parameter(description = "Change existing accounts.") @RequestParam(defaultValue = "false")
          boolean overwrite,
      @Parameter(description = "The file's name for accountId.") @RequestParam(required = false)
          @Nullable String idColumn,
      @Parameter(description = "The file's name for balance.") @RequestParam(required = false)
          @Nullable String balanceColumn,
      @Parameter(description = "The file's name for currency.") @RequestParam(required = false)
          @Nullable String currencyColumn,
      @Parameter(description = "The currency of rows that name none.")
          @RequestParam(required = false)
          @Nullable String currency,
      @Parameter(description = "A point or a comma.") @RequestParam(required = false)
          @Nullable String decimalMark,
      @Parameter(description = "Amounts in scientific notation have all their digits.")
          @RequestParam(defaultValue = "false")
          boolean exact,
      @Parameter(
              description = "Leave existing accounts, and report those that differ.",
              schema = @Schema(allowableValues = "skip"))
          @RequestParam(required = false)
          @Nullable String existing,
      HttpServletRequest request)
      throws IOException {
    try {
      var layout =
          new Layout(
              charset(request),
              Layout.titles(idColumn, balanceColumn, currencyColumn),
              StringUtils.hasText(currency) ? Ascii.toUpperCase(currency.strip()) : null,
              StringUtils.hasLength(decimalMark) ? DecimalMark.of(decimalMark) : null,
              exact);
      var memo = new Memo(null, Caller.actor(request.getUserPrincipal()));
      return importer.run(
          request.getInputStream(),
          request.getContentLengthLong(),
          layout,
          new ImportOptions(dryRun, ImportOptions.Existing.of(overwrite, existing), memo));
    } catch (Refusal refusal) {
      if (refusal.problem() != Problem.TOO_LARGE && refusal.problem() != Problem.INVALID_BODY) {
        // A browser that is cut off while it sends shows a network error in place of the answer.
        IOUtils.skip(request.getInputStream(), Importer.MAX_BYTES);
      }
      throw refusal;
    }
  }

  @Operation(summary = "Export every account as CSV, from one snapshot")
  @ApiResponse(
      responseCode = "200",
      description = "The accounts by id.",
      content = @Content(mediaType = CSV, schema = @Schema(type = "string", format = "binary")))
  @GetMapping("/admin/export")
  @Endpoint(scope = Scope.ADMIN, lane = Lane.LISTS)
  void exportAccounts(
      @Parameter(description = "As they were at this time.") @RequestParam(required = false)
          @Nullable Instant asOf,
      HttpServletResponse response)
      throws IOException {
    AllAccounts accounts = times.accounts(IdRange.ALL, asOf);
    // A client can have the last byte, and ask again, before its previous turn has ended.
    if (!Uninterruptibles.tryAcquireUninterruptibly(exporting, Duration.ofSeconds(1))) {
      throw Problem.OVERLOADED.because("This instance is running another export.");
    }
    try (Spool spool =
        Spool.of(file -> reads.run(Pool.BULK, () -> csv.writeTo(file, accounts)).join())) {
      spool.sendTo(response, "balances.csv");
    } finally {
      exporting.release();
    }
  }

  @ExceptionHandler
  ResponseEntity<byte[]> rejected(ImportRejected rejected) {
    Fault first = rejected.faults.get(0);
    return ProblemDocument.entity(
        Problem.IMPORT_REJECTED.because(
            "Nothing was imported. Line %d: %s".formatted(first.line(), first.cause())),
        Map.of("faults", rejected.faults, "faultCount", rejected.faultCount));
  }

  /** A flag is true or false. Spring would also take yes, on and 1. */
  @InitBinder
  void strictFlags(WebDataBinder binder) {
    binder.registerCustomEditor(boolean.class, new CustomBooleanEditor("true", "false", false));
  }

  /** Clients label CSV in many ways, so only a wrapping that hides the file is refused. */
  private static Charset charset(HttpServletRequest request) {
    String encoding = request.getHeader(HttpHeaders.CONTENT_ENCODING);
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw Problem.UNSUPPORTED_MEDIA_TYPE.because("An import can't be compressed." + HOW_TO_SEND);
    }
    String label = request.getHeader(HttpHeaders.CONTENT_TYPE);
    try {
      MediaType type = MediaType.parseMediaType(StringUtils.hasText(label) ? label : CSV);
      if (type.getType().equals("multipart")) {
        throw Problem.UNSUPPORTED_MEDIA_TYPE.because("An import is not a form." + HOW_TO_SEND);
      }
      return Objects.requireNonNullElse(type.getCharset(), StandardCharsets.UTF_8);
    } catch (InvalidMediaTypeException e) {
      throw Problem.UNSUPPORTED_MEDIA_TYPE.because(
          Refusal.quote(e.getMediaType()) + " is malformed, or names an unknown charset.");
    }
  }
}
