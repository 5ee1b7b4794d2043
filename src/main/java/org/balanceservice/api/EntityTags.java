package org.balanceservice.api;

import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Problem;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Versions;
import org.jspecify.annotations.Nullable;

/** An account's tag as an ETag, and the headers that put conditions on it. */
public final class EntityTags {
  private static final Pattern TAG =
      Pattern.compile("[\\s,]*+(?:(?:W/)?\"([^\"]*+)\"\\s*+(?:,|$)|$)");
  private static final Pattern OURS = Pattern.compile("[1-9][0-9]{0,17}(-[0-9a-f]+)?");

  private EntityTags() {}

  public static String of(String tag) {
    return "\"" + tag + "\"";
  }

  /**
   * Reads If-Match or If-None-Match. One that can't be read is refused, since ignoring it would
   * overwrite what it protects. Weak tags count too: a compressing proxy weakens ours, and a tag is
   * exact either way.
   */
  public static @Nullable Versions versions(HttpServletRequest request, String header) {
    if (request.getHeader(header) == null) {
      return null;
    }
    // A header that is sent twice counts as one list, so that neither half is ignored.
    String value = String.join(",", Collections.list(request.getHeaders(header)));
    if (value.equals("*")) {
      return Versions.ANY;
    }
    List<String> listed = new ArrayList<>();
    Matcher tag = TAG.matcher(value);
    for (int at = 0; at == 0 || at < value.length(); at = tag.end()) {
      if (!tag.region(at, value.length()).lookingAt() || (at == 0 && tag.group(1) == null)) {
        throw Problem.INVALID_HEADER.because(
            "%s must be * or ETags or versions in double quotes, such as \"3\", not %s."
                .formatted(header, Refusal.quote(value)));
      }
      if (tag.group(1) != null && OURS.matcher(tag.group(1)).matches()) {
        listed.add(tag.group(1));
      }
    }
    return new Versions(false, listed);
  }
}
