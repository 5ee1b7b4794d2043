package org.balanceservice.web;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Problem;
import org.balanceservice.account.Refusal;
import org.balanceservice.account.Versions;
import org.balanceservice.account.Write;
import org.jspecify.annotations.Nullable;

/** Reads the request headers that put conditions on a read or a write. */
final class Conditions {
  private static final Pattern TAG = Pattern.compile("(W/)?\"([^\"]*)\"");
  private static final Pattern MAX_STALE = Pattern.compile("(?i)max-stale(?:=\"?([0-9]+)\"?)?");
  private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");
  private static final Splitter LIST = Splitter.on(',').trimResults().omitEmptyStrings();

  private Conditions() {}

  static String etag(Balance balance) {
    return "\"" + balance.version() + "\"";
  }

  /** A condition that can't be read is refused: ignoring it would overwrite what it protects. */
  static Write.Conditions ofWrite(Access.Headers headers) {
    String key = headers.get("Idempotency-Key");
    if (key != null && !KEY.matcher(key).matches()) {
      throw Problem.INVALID_HEADER.because(
          "An Idempotency-Key is 1 to 255 printable ASCII characters.");
    }
    return new Write.Conditions(
        versions(headers, "If-Match"), versions(headers, "If-None-Match"), key);
  }

  /** A tag that can't be read matches nothing, which only costs the caller a body. */
  static boolean isKnownToCaller(Balance balance, Access.Headers headers) {
    String tags = headers.get("If-None-Match");
    if (tags == null) {
      return false;
    }
    String own = etag(balance);
    return LIST.splitToStream(tags)
        .anyMatch(tag -> tag.equals("*") || tag.equals(own) || tag.equals("W/" + own));
  }

  static OptionalLong maxStale(Access.Headers headers) {
    String directives = headers.get("Cache-Control");
    if (directives != null) {
      for (String directive : LIST.split(directives)) {
        Matcher maxStale = MAX_STALE.matcher(directive);
        if (maxStale.matches()) {
          Long seconds = maxStale.group(1) == null ? null : Longs.tryParse(maxStale.group(1));
          return OptionalLong.of(seconds == null ? Long.MAX_VALUE : seconds);
        }
      }
    }
    return OptionalLong.empty();
  }

  /** Weak tags count too: a compressing proxy weakens ours, and a version is exact either way. */
  private static @Nullable Versions versions(Access.Headers headers, String name) {
    String value = headers.get(name);
    if (value == null) {
      return null;
    } else if (value.equals("*")) {
      return Versions.ANY;
    }
    List<Long> listed = new ArrayList<>();
    for (String text : Splitter.on(',').trimResults().split(value)) {
      Matcher tag = TAG.matcher(text);
      if (!tag.matches()) {
        throw Problem.INVALID_HEADER.because(
            name
                + " must be * or versions in double quotes, such as \"3\", not "
                + Refusal.quote(value)
                + ".");
      }
      Long version = Longs.tryParse(tag.group(2));
      if (version != null) {
        listed.add(version);
      }
    }
    return new Versions(false, listed);
  }
}
