package org.balanceservice.ledger.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The books, and what earlier commands left in them that {@link Replays} knows a repeat by. */
public interface Past extends Books {
  /**
   * A line of history.
   *
   * @param fingerprint null if the release that stored the line kept none for it
   */
  record PastLine(Posting posting, Memo memo, @Nullable String fingerprint) {}

  /** A line of the capture or void that ended the hold, if one did. */
  @Nullable PastLine ending(String holdId);

  /** There may be several, since storage format 1 let a key be used again once it had expired. */
  List<PastLine> linesWithKey(AccountId account, String spelling);
}
