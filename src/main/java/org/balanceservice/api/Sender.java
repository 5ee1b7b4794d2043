package org.balanceservice.api;

import com.google.common.base.CharMatcher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Memo;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a write, and its {@code Idempotency-Key}. A controller gets it by declaring a parameter
 * of this type. One that declares none refuses a key.
 */
public record Sender(@Nullable String actor, @Nullable String key) {
  private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");
  private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"\\\\]|\\\\[\"\\\\])*+)\"");

  /**
   * The key that a header or a field spells, or null if it is none. The IETF's draft sends a key as
   * a quoted string, most callers send it bare, and HTTP drops the blanks around either.
   */
  public static @Nullable String parseKey(String sent) {
    String text = CharMatcher.anyOf(" \t").trimFrom(sent);
    Matcher quoted = QUOTED.matcher(text);
    String key = quoted.matches() ? quoted.group(1).replaceAll("\\\\(.)", "$1") : text;
    return KEY.matcher(key).matches() ? key : null;
  }

  public Memo memo(@Nullable String reference) {
    return new Memo(reference, actor, key);
  }
}
