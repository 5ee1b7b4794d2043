package org.balanceservice.ledger.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command does. With no postings, things already are as it asks.
 *
 * @param hold the new state of the hold that the command names
 */
public record Decision(List<Posting> postings, @Nullable Hold hold) {
  static final Decision NOTHING = new Decision(List.of(), null);

  static Decision of(Posting posting) {
    return new Decision(List.of(posting), null);
  }
}
