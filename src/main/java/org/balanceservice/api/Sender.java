package org.balanceservice.api;

import java.util.regex.Pattern;
import org.balanceservice.ledger.rules.Memo;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a write, and its {@code Idempotency-Key}. A controller gets it by declaring a parameter
 * of this type. One that declares none refuses a key.
 */
public record Sender(@Nullable String actor, @Nullable String key) {
  private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

  public static boolean isKey(String text) {
    return KEY.matcher(text).matches();
  }

  public Memo memo(@Nullable String reference) {
    return new Memo(reference, actor, key);
  }
}
