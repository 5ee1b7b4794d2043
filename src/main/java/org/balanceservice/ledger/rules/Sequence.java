package org.balanceservice.ledger.rules;

import java.util.List;

/**
 * Commands of a batch, none of which may be decided before those in front of it.
 *
 * @param atomic whether one refusal undoes them all
 */
public record Sequence(List<Command> commands, boolean atomic) implements Work {
  @Override
  public int size() {
    return commands.stream().mapToInt(Command::size).sum();
  }
}
