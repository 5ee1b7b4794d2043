package org.balanceservice.ledger.accounts;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the one Cache-Control directive that a caller can use to waive freshness. */
public final class MaxStale {
  private static final Pattern DIRECTIVE = Pattern.compile("(?i)max-stale(?:=\"?([0-9]+)\"?)?");

  private MaxStale() {}

  /** Empty unless the header has a directive that can be read. */
  public static OptionalLong seconds(@Nullable String cacheControl) {
    if (cacheControl != null) {
      for (String directive : Splitter.on(',').trimResults().split(cacheControl)) {
        Matcher maxStale = DIRECTIVE.matcher(directive);
        if (maxStale.matches()) {
          Long seconds = maxStale.group(1) == null ? null : Longs.tryParse(maxStale.group(1));
          return OptionalLong.of(seconds == null ? Long.MAX_VALUE : seconds);
        }
      }
    }
    return OptionalLong.empty();
  }
}
