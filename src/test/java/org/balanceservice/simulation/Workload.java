package org.balanceservice.simulation;

import java.util.List;
import org.balanceservice.ledger.commit.AccountSink.Result;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Command;

/** What callers ask for, and what they expect beyond the order of the answers. */
interface Workload {
  List<AccountId> accounts();

  /** Commands that are about to be sent together. */
  List<Command> next();

  /** Whether its expectations survive lost commits, and repairs that bypass the rules. */
  boolean toleratesDamage();

  default void answered(Command command, Result result) {}

  /** Takes what a read of all accounts gave. */
  default void audit(List<Account> all) {}

  /** The commands of which some try got no answer. */
  default List<Command> inDoubt() {
    return List.of();
  }

  /** As {@link #audit}, once every try has ended and those in doubt were repeated. */
  default void close(List<Account> all) {}
}
