package org.balanceservice.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.io.IOUtils;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.csv.Fault;
import org.balanceservice.service.Exporter;
import org.balanceservice.service.Importer;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Import and export. */
@RestController
final class CsvController {
  private static final String DRY_RUN = "dryRun";
  private static final String OVERWRITE = "overwrite";
  private static final String HOW_TO_SEND =
      " Send the file itself as the body: curl --data-binary @balances.csv -H 'Content-Type: text/csv'.";

  private final Importer importer;
  private final Exporter exporter;

  CsvController(Importer importer, Exporter exporter) {
    this.importer = importer;
    this.exporter = exporter;
  }

  @PostMapping("/admin/import")
  CompletableFuture<ResponseEntity<byte[]>> importAccounts(
      HttpServletRequest request, HttpServletResponse response) throws IOException {
    // Taken before any parameter, or Tomcat would read what curl sends by default as a form.
    InputStream body = request.getInputStream();
    try {
      var upload = new Importer.Upload(body, request.getContentLengthLong(), charset(request));
      allowOnly(request, List.of(DRY_RUN, OVERWRITE));
      var options = new Importer.Options(flag(request, DRY_RUN), flag(request, OVERWRITE));
      return importer.run(upload, options).thenApply(outcome -> reply(outcome).toEntity());
    } catch (Refusal refusal) {
      if (!response.isCommitted() && refusal.problem() != Problem.TOO_LARGE) {
        // A browser that is cut off while it sends shows a network error in place of the answer.
        IOUtils.skip(body, Importer.MAX_BYTES);
      }
      throw refusal;
    }
  }

  @GetMapping("/admin/export")
  void exportAccounts(HttpServletRequest request, HttpServletResponse response) throws IOException {
    allowOnly(request, List.of());
    exporter.export(
        (csv, length) -> {
          response.setContentType("text/csv;charset=UTF-8");
          response.setContentLengthLong(length);
          response.setHeader("Content-Disposition", "attachment; filename=\"balances.csv\"");
          response.setHeader("Cache-Control", "no-store");
          csv.transferTo(response.getOutputStream());
        });
  }

  private static Reply reply(Importer.Outcome outcome) {
    List<Fault> faults = outcome.faults();
    if (faults.isEmpty()) {
      return Reply.json(200, JsonMapper.shared().writeValueAsBytes(outcome.report()));
    }
    return Reply.problem(
        Problem.IMPORT_REJECTED.because(
            "Nothing was imported. Line %d: %s"
                .formatted(faults.get(0).line(), faults.get(0).cause())),
        ",\"faults\":" + JsonMapper.shared().writeValueAsString(faults));
  }

  /** Clients label CSV in many ways, so only a wrapping that hides the file is refused. */
  private static Charset charset(HttpServletRequest request) {
    String encoding = request.getHeader("Content-Encoding");
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw Problem.UNSUPPORTED_MEDIA_TYPE.because("An import can't be compressed." + HOW_TO_SEND);
    }
    String label = request.getHeader("Content-Type");
    try {
      MediaType type = MediaType.parseMediaType(StringUtils.hasText(label) ? label : "text/csv");
      if (type.getType().equals("multipart")) {
        throw Problem.UNSUPPORTED_MEDIA_TYPE.because("An import is not a form." + HOW_TO_SEND);
      }
      return Objects.requireNonNullElse(type.getCharset(), StandardCharsets.UTF_8);
    } catch (InvalidMediaTypeException e) {
      throw Problem.UNSUPPORTED_MEDIA_TYPE.because(
          Refusal.quote(e.getMediaType()) + " is malformed, or names an unknown charset.");
    }
  }

  /** A misspelt dryRun must not import for real. */
  private static void allowOnly(HttpServletRequest request, List<String> known) {
    for (String name : request.getParameterMap().keySet()) {
      if (!known.contains(name)) {
        throw Problem.INVALID_PARAMETER.because(
            "%s is not a parameter here. This path takes %s."
                .formatted(
                    Refusal.quote(name), known.isEmpty() ? "none" : String.join(" and ", known)));
      }
    }
  }

  private static boolean flag(HttpServletRequest request, String name) {
    String[] values = request.getParameterValues(name);
    String value = values == null ? "false" : String.join(",", values);
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw Problem.INVALID_PARAMETER.because(
          "'%s' must be true or false, not %s.".formatted(name, Refusal.quote(value)));
    }
    return value.equalsIgnoreCase("true");
  }
}
