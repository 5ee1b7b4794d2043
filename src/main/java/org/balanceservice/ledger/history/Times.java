package org.balanceservice.ledger.history;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.jspecify.annotations.Nullable;
import org.springframework.core.convert.converter.Converter;
import org.springframework.stereotype.Component;

/** Reads a time in a query. Spring's own reader would take 20270131 for milliseconds since 1970. */
@Component
public final class Times implements Converter<String, Instant> {
  /**
   * ISO 8601, and what databases and programming languages make of it. A plus arrives as a space
   * unless it was escaped. A zone's name after an offset adds nothing, so it is not read.
   */
  private static final Pattern SPELLING =
      Pattern.compile(
          """
          (?<year>\\d{4}) -? (?<month>\\d\\d) -? (?<day>\\d\\d) [T\\x20]
          (?<hour>\\d\\d) :? (?<minute>\\d\\d) (?: :? (?<second>\\d\\d (?:[.,]\\d+)?) )?
          (?: \\x20? (?<offset>Z | UTC | GMT | [-+\\x20]\\d[\\d:]*) (?: \\x20[A-Z]{3,5} | \\[.+\\] )?
            | [\\x20\\[] (?<region>[A-Z]+/[^\\]]+) \\]? )""",
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

  private static final DateTimeFormatter HTTP_DATE =
      DateTimeFormatter.RFC_1123_DATE_TIME.withResolverStyle(ResolverStyle.STRICT);

  @Override
  public Instant convert(String text) {
    Matcher time = SPELLING.matcher(text);
    try {
      if (!time.matches()) {
        return OffsetDateTime.parse(text, HTTP_DATE).toInstant();
      }
      LocalDateTime local = local(time);
      return local.toInstant(offset(time, local));
    } catch (DateTimeException e) {
      throw Problem.INVALID_PARAMETER.because(
          Refusal.quote(text)
              + " is not a time with a zone, such as 2027-01-31T23:59:59Z or 2027-02-01T00:00:00+08:00.");
    }
  }

  public static void checkOrder(@Nullable Instant from, @Nullable Instant to) {
    if (from != null && to != null && from.isAfter(to)) {
      throw Problem.INVALID_PARAMETER.because("'from' is later than 'to'.");
    }
  }

  private static LocalDateTime local(Matcher time) {
    return LocalDateTime.parse(
        "%s-%s-%sT%s:%s:%s"
            .formatted(
                time.group("year"),
                time.group("month"),
                time.group("day"),
                time.group("hour"),
                time.group("minute"),
                Objects.requireNonNullElse(time.group("second"), "00").replace(',', '.')));
  }

  private static ZoneOffset offset(Matcher time, LocalDateTime local) {
    String offset = time.group("offset");
    String zone = offset == null ? time.group("region") : offset.toUpperCase(Locale.ROOT);
    List<ZoneOffset> offsets = ZoneId.of(zone.replace(' ', '+')).getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw Problem.INVALID_PARAMETER.because(
          Refusal.quote(time.group())
              + " is skipped or repeated when that zone changes its clocks. Give its offset, such as +01:00.");
    }
    return offsets.get(0);
  }
}
