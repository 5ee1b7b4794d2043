package org.balanceservice.ledger.rules;

import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A caller's own texts on an account or a transfer. They may be personal, so no rule, replay, line
 * of history or message ever has one.
 */
public record Metadata(Map<String, String> entries) {
  private static final int MAX_ENTRIES = 20;
  private static final Pattern KEY = Pattern.compile("[^:\\p{Cc}\\p{Cs}]{1,40}");
  private static final Pattern VALUE = Pattern.compile("[\\t\\r\\n[^\\p{Cc}\\p{Cs}]]{0,500}");

  public static final Metadata NONE = new Metadata(Map.of());

  /** What a search asks for. */
  public record Entry(String key, String value) {
    public static Entry parse(String text) {
      String[] parts = text.split(":", 2);
      if (parts.length < 2
          || !KEY.matcher(parts[0]).matches()
          || !VALUE.matcher(parts[1]).matches()) {
        throw Problem.INVALID_PARAMETER.because(
            "'metadata' is KEY:VALUE, with a key of 1 to 40 characters and a value of up to 500.");
      }
      return new Entry(parts[0], parts[1]);
    }
  }

  public Metadata {
    if (entries.size() > MAX_ENTRIES) {
      throw Problem.INVALID_BODY.because("Metadata may have " + MAX_ENTRIES + " keys.");
    }
    entries.forEach(Metadata::check);
  }

  /** For a field that may be left out. */
  public static Metadata of(@Nullable Map<String, String> entries) {
    return entries == null ? NONE : new Metadata(entries);
  }

  private static void check(String key, @Nullable String value) {
    if (!KEY.matcher(key).matches()) {
      throw Problem.INVALID_BODY.because(
          "%s is not a key of metadata: use 1 to 40 characters, and no colon or control character."
              .formatted(Refusal.quote(key)));
    } else if (value == null || !VALUE.matcher(value).matches()) {
      throw Problem.INVALID_BODY.because(
          "The metadata %s must be a text of up to 500 characters, with no control characters but tabs and line breaks."
              .formatted(Refusal.quote(key)));
    }
  }
}
