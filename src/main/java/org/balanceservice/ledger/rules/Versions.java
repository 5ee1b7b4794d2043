package org.balanceservice.ledger.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an {@code If-Match} or {@code If-None-Match} condition names.
 *
 * @param listed whole {@linkplain Account#tag tags}, or bare versions
 */
public record Versions(boolean any, List<String> listed) {
  public static final Versions ANY = new Versions(true, List.of());

  /** An account that does not exist has no tag, and matches nothing. */
  public boolean match(long version, @Nullable String tag) {
    return tag != null && (any || listed.contains(Long.toString(version)) || listed.contains(tag));
  }

  /** Those of these that are of the given version. */
  public Versions only(long version) {
    String bare = Long.toString(version);
    return new Versions(
        false,
        any
            ? List.of(bare)
            : listed.stream()
                .filter(tag -> (tag + "-").startsWith(bare + "-"))
                .distinct()
                .toList());
  }
}
