package org.balanceservice.ledger.rules;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Why a change was made, by whom, and under which idempotency key. History keeps all three. */
public record Memo(@Nullable String reference, @Nullable String actor, @Nullable String key) {
  private static final Pattern REFERENCE = Pattern.compile("[\\t\\r\\n[^\\p{Cc}\\p{Cs}]]{0,255}");
  private static final Pattern ACTOR = Pattern.compile("[^\\p{Cc}\\p{Cs}]{0,255}");
  public static final Memo NONE = new Memo(null, null);

  public Memo(@Nullable String reference, @Nullable String actor) {
    this(reference, actor, null);
  }

  public Memo {
    if (reference != null && !REFERENCE.matcher(reference).matches()) {
      throw Problem.INVALID_BODY.because(
          "The field 'reference' may have 255 characters, and no control characters but tabs and line breaks.");
    } else if (actor != null && !ACTOR.matcher(actor).matches()) {
      throw Problem.UNAUTHORIZED.because(
          "A caller's name may have 255 characters, and no control characters.");
    }
  }
}
