package org.balanceservice.ledger.rules;

import org.jspecify.annotations.Nullable;

/** The versions of its account to which a request applies. */
public record Preconditions(@Nullable Versions ifMatch, @Nullable Versions ifNoneMatch) {
  public static final Preconditions NONE = new Preconditions(null, null);

  public void check(Account current) {
    if (!equals(NONE)) {
      check(current.id(), current.version(), current.exists() ? current.tag() : null);
    }
  }

  /** An account that does not exist has no tag. */
  public void check(AccountId id, long version, @Nullable String tag) {
    if ((ifMatch != null && !ifMatch.match(version, tag))
        || (ifNoneMatch != null && ifNoneMatch.match(version, tag))) {
      throw Problem.PRECONDITION_FAILED
          .because(
              tag != null
                  ? "Account %s exists and is at version %d, with the ETag \"%s\"."
                      .formatted(id, version, tag)
                  : "Account %s does not exist, so no version matches.".formatted(id))
          .on(id);
    }
  }
}
