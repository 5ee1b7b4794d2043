package org.balanceservice.ledger.history;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.db.Pool;
import org.balanceservice.db.PoolRouter;
import org.balanceservice.db.SettledReads;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Kind;
import org.balanceservice.ledger.rules.Problem;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * Streams a statement. Lines of history never change, so once its last version is settled the rest
 * is read a page at a time, and a slow client holds neither a snapshot nor a connection.
 */
@RestController
@Tag(name = "History")
final class StatementController {
  private static final int PAGE = 1000;

  /** Each download has a thread and a page of lines. */
  private static final int MAX_DOWNLOADS = 32;

  /**
   * The statement has the versions above {@code opening}, up to {@code closing}. Neither of its
   * times is in the future.
   */
  private record Period(
      AccountId id,
      long timeline,
      @Nullable Instant from,
      long opening,
      @Nullable Instant to,
      long closing) {}

  private final HistoryRepository history;
  private final VersionSearch versions;
  private final PastTimes times;
  private final PoolRouter router;
  private final SettledReads reads;
  private final Semaphore downloads = new Semaphore(MAX_DOWNLOADS);

  StatementController(
      HistoryRepository history,
      VersionSearch versions,
      PastTimes times,
      PoolRouter router,
      SettledReads reads) {
    this.history = history;
    this.versions = versions;
    this.times = times;
    this.router = router;
    this.reads = reads;
  }

  @Operation(summary = "Download the opening balance, each change and the closing balance as CSV")
  @ApiResponse(
      responseCode = "200",
      content =
          @Content(mediaType = "text/csv", schema = @Schema(type = "string", format = "binary")))
  @GetMapping("/balance/{id}/statement")
  @Endpoint(scope = Scope.READ, lane = Lane.LISTS)
  void getStatement(
      @PathVariable AccountId id,
      @Parameter(description = "Inclusive") @RequestParam(required = false) @Nullable Instant from,
      @Parameter(description = "Exclusive. A time in the future counts as now.")
          @RequestParam(required = false)
          @Nullable Instant to,
      HttpServletResponse response)
      throws IOException {
    Times.checkOrder(from, to);
    if (!downloads.tryAcquire()) {
      throw Problem.OVERLOADED.because("This instance is sending too many statements.");
    }
    try {
      send(reads.run(() -> period(id, from, to)).join(), response);
    } finally {
      downloads.release();
    }
  }

  private Period period(AccountId id, @Nullable Instant from, @Nullable Instant to) {
    Instant now = versions.now();
    Instant start = from == null ? null : Comparators.min(from, now);
    Instant end = to == null ? null : Comparators.min(to, now);
    long opening = start == null ? 0 : times.finalVersionBefore(id, start);
    long closing = end == null ? versions.newest(id) : times.finalVersionBefore(id, end);
    return new Period(id, router.timeline(), start, opening, end, closing);
  }

  private void send(Period period, HttpServletResponse response) throws IOException {
    List<HistoryLine> page = lines(period, period.opening + 1, period.closing, PAGE);
    // With no line before the period, this is the account's first, which gives the currency.
    HistoryLine last = lines(period, period.opening, Long.MAX_VALUE, 1).get(0);

    response.setContentType("text/csv;charset=UTF-8");
    // Windows allows neither of these two in a file's name.
    String name = "statement-" + period.id.value().replaceAll("[:|]", "_") + ".csv";
    response.setHeader(
        HttpHeaders.CONTENT_DISPOSITION,
        ContentDisposition.attachment().filename(name).build().toString());
    Writer out =
        new BufferedWriter(
            new OutputStreamWriter(response.getOutputStream(), StandardCharsets.UTF_8));
    StatementCsv csv = new StatementCsv(out);
    if (period.opening == 0 || (last.kind().equals(Kind.DELETE.label()) && !page.isEmpty())) {
      csv.zero("opening", period.from, page.isEmpty() ? last : page.get(0));
    } else {
      csv.balance("opening", period.from, last);
    }
    while (!page.isEmpty()) {
      for (HistoryLine line : page) {
        csv.change(line);
        last = line;
      }
      // Commits the answer, so that a failure from here on breaks the connection.
      out.flush();
      page = lines(period, last.version() + 1, period.closing, PAGE);
    }
    if (period.closing == 0) {
      csv.zero("closing", period.to, last);
    } else {
      csv.balance("closing", period.to, last);
    }
    out.flush();
  }

  private List<HistoryLine> lines(Period period, long first, long last, int count) {
    if (first > last) {
      return List.of();
    }
    return Lists.transform(
        router.on(
            Pool.LOADS,
            period.timeline,
            () -> history.findOldestFirst(period.id.value(), first, last, Limit.of(count))),
        HistoryLine::of);
  }
}
