package org.balanceservice.account;

import org.jspecify.annotations.Nullable;

/** The versions of its account to which a request applies. */
public record Preconditions(@Nullable Versions ifMatch, @Nullable Versions ifNoneMatch) {
  public static final Preconditions NONE = new Preconditions(null, null);

  public void check(Account current) {
    if ((ifMatch != null && !ifMatch.match(current))
        || (ifNoneMatch != null && ifNoneMatch.match(current))) {
      throw Problem.PRECONDITION_FAILED
          .because(
              current.exists()
                  ? "Account %s exists and is at version %d, with the ETag \"%s\"."
                      .formatted(current.id(), current.version(), current.tag())
                  : "Account %s does not exist, so no version matches.".formatted(current.id()))
          .on(current.id());
    }
  }
}
