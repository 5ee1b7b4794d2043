package org.balanceservice.ledger.bulk;

import org.balanceservice.ledger.rules.Memo;
import org.balanceservice.ledger.rules.Problem;
import org.jspecify.annotations.Nullable;

/** Whether to only report, what becomes of existing accounts, and what history says of it. */
record ImportOptions(boolean dryRun, Existing existing, Memo memo) {
  /** What a row does to an account that is already there. */
  enum Existing {
    MUST_MATCH,
    OVERWRITE,
    SKIP;

    static Existing of(boolean overwrite, @Nullable String existing) {
      if (existing == null) {
        return overwrite ? OVERWRITE : MUST_MATCH;
      } else if (!existing.equals("skip")) {
        throw Problem.INVALID_PARAMETER.because("The parameter 'existing' can only be skip.");
      } else if (overwrite) {
        throw Problem.INVALID_PARAMETER.because("Send existing=skip or overwrite=true, not both.");
      }
      return SKIP;
    }
  }

  boolean skips() {
    return existing == Existing.SKIP;
  }
}
