package org.balanceservice.ledger.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.ByteArrayOutputStream;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import org.balanceservice.api.EntityTags;
import org.balanceservice.api.ProblemDocument;
import org.balanceservice.cache.Cached;
import org.balanceservice.cache.Reading;
import org.balanceservice.cache.Tier;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Versions;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ETag;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/**
 * The answer to a read, from bodies that were encoded once for each version. The controller and the
 * fast path both send it, which is why they agree.
 *
 * @param body empty for 304
 * @param ageSeconds present only when the caller's {@code max-stale} was needed
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost each read.
public record ReadReply(
    int status, byte[] body, @Nullable String etag, Tier tier, OptionalLong ageSeconds) {
  public static final int MAX_IDS = 100;

  private static final byte[] EMPTY = {};

  /** A 404's body, encoded once for all ids. */
  private static final List<String> AROUND_MISSING_ID =
      Splitter.on("THE-ID")
          .splitToList(new String(ProblemDocument.json(new AccountId("THE-ID").notFound()), UTF_8));

  /** A tag that can't be read matches nothing, which only costs the caller a body. */
  public static ReadReply ofOne(Reading reading, List<String> ifNoneMatch) {
    Cached value = reading.value();
    if (!value.exists()) {
      byte[] problem = String.join(reading.id(), AROUND_MISSING_ID).getBytes(UTF_8);
      return new ReadReply(404, problem, null, reading.tier(), reading.ageSeconds());
    }
    String tag = Account.tag(value.version(), value.body());
    String etag = EntityTags.of(tag);
    boolean known =
        !ifNoneMatch.isEmpty()
            && (ifNoneMatch.contains(etag) || names(ifNoneMatch, value.version(), tag));
    return new ReadReply(
        known ? 304 : 200,
        known ? EMPTY : value.body(),
        etag,
        reading.tier(),
        reading.ageSeconds());
  }

  /** A batch is marked with its deepest tier and its greatest age. */
  public static ReadReply ofMany(List<Reading> readings) {
    ByteArrayOutputStream body = new ByteArrayOutputStream(160 * readings.size());
    StringJoiner missing = new StringJoiner(",", "],\"missing\":[", "]}");
    body.writeBytes("{\"balances\":[".getBytes(UTF_8));
    int start = body.size();
    for (Reading reading : readings) {
      if (reading.value().exists()) {
        if (body.size() > start) {
          body.write(',');
        }
        body.writeBytes(reading.value().body());
      } else {
        missing.add('"' + reading.id() + '"');
      }
    }
    body.writeBytes(missing.toString().getBytes(UTF_8));
    return new ReadReply(
        200,
        body.toByteArray(),
        null,
        Collections.max(Lists.transform(readings, Reading::tier)),
        readings.stream().flatMapToLong(reading -> reading.ageSeconds().stream()).max());
  }

  /** The distinct accounts of a list such as {@code a,b,c}. */
  public static List<String> ids(String list) {
    List<String> ids = Splitter.on(',').splitToList(list);
    if (ids.size() > MAX_IDS) {
      throw Problem.TOO_MANY_IDS.because(
          "A batch may name " + MAX_IDS + " ids, and this one names " + ids.size() + ".");
    }
    return ids.stream().distinct().map(id -> new AccountId(id).value()).toList();
  }

  ResponseEntity<byte[]> toEntity() {
    ResponseEntity.BodyBuilder entity =
        ResponseEntity.status(status).eTag(etag).header("X-Cache", tier.label());
    ageSeconds.ifPresent(age -> entity.header("Age", Long.toString(age)));
    return status == 304
        ? entity.build()
        : entity
            .contentType(
                status == 200 ? MediaType.APPLICATION_JSON : MediaType.APPLICATION_PROBLEM_JSON)
            .body(body);
  }

  private static boolean names(List<String> headers, long version, String tag) {
    return headers.stream()
        .flatMap(header -> ETag.parse(header).stream())
        .anyMatch(sent -> new Versions(sent.isWildcard(), List.of(sent.tag())).match(version, tag));
  }
}
