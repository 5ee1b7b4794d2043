package org.balanceservice.ledger.rules;

import java.util.List;

/** What waits for a transaction as one item: a command, or a part of a batch. */
public sealed interface Work permits Command, Sequence {
  List<Command> commands();

  /** What it costs to store, in legs. See {@link Command#size}. */
  int size();
}
