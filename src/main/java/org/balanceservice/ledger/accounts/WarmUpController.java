package org.balanceservice.ledger.accounts;

import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.UUID;
import org.balanceservice.api.Endpoint;
import org.balanceservice.api.Lane;
import org.balanceservice.api.Scope;
import org.balanceservice.cache.WarmUp;
import org.balanceservice.cache.WarmUpProgress;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Problem;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
record WarmUpController(WarmUp warmUp, WarmUpRepository reports) {
  /** Either the ids to load, or how many of the most recently changed accounts. */
  record WarmUpRequest(@Nullable List<String> ids, @Nullable Long recent) {}

  @Operation(
      summary =
          "Load accounts into this instance's near cache and Redis, with most of their life left")
  @PostMapping("/admin/warm-up")
  @Endpoint(scope = Scope.ADMIN, lane = Lane.WRITES)
  @ResponseStatus(HttpStatus.ACCEPTED)
  WarmUpProgress startWarmUp(
      @RequestBody WarmUpRequest body, HttpServletRequest request, HttpServletResponse response) {
    WarmUpProgress job = start(body.ids(), body.recent());
    response.setHeader("Location", request.getContextPath() + "/admin/warm-up/" + job.id());
    return job;
  }

  @Operation(summary = "The progress of a warm-up on any instance")
  @GetMapping("/admin/warm-up/{job}")
  @Endpoint(scope = Scope.ADMIN, lane = Lane.READS)
  WarmUpProgress getWarmUp(@PathVariable UUID job) {
    return reports
        .progressOf(job)
        .orElseThrow(
            () ->
                Problem.NOT_FOUND.because("There is no such warm-up. Progress is kept for a day."));
  }

  private WarmUpProgress start(@Nullable List<String> ids, @Nullable Long recent) {
    if (ids != null && recent == null) {
      return warmUp.ofIds(ids.stream().map(id -> new AccountId(id).value()).toList());
    } else if (ids != null || recent == null) {
      throw Problem.INVALID_BODY.because("Give either 'ids' or 'recent'.");
    } else if (recent < 1 || recent > WarmUp.MAX_IDS) {
      throw Problem.INVALID_BODY.because("The field 'recent' must be 1 to " + WarmUp.MAX_IDS + ".");
    }
    return warmUp.ofRecent(recent.intValue());
  }
}
