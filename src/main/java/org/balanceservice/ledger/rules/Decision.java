package org.balanceservice.ledger.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command does. With no postings, things already are as it asks.
 *
 * @param holds the new state of the holds that the command names
 * @param legs those of a transfer
 */
public record Decision(List<Posting> postings, List<Hold> holds, List<Leg> legs) {
  static final Decision NOTHING = new Decision(List.of(), List.of(), List.of());

  static Decision of(Posting posting) {
    return new Decision(List.of(posting), List.of(), List.of());
  }

  static Decision onHold(List<Posting> postings, Hold hold) {
    return new Decision(postings, List.of(hold), List.of());
  }

  /** The hold that a transfer's line of history on this account names, if any. */
  public @Nullable String firstHoldDrawnOn(AccountId account) {
    for (Hold hold : holds) {
      if (hold.account().equals(account)) {
        return hold.id();
      }
    }
    return null;
  }
}
