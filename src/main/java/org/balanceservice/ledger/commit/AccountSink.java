package org.balanceservice.ledger.commit;

import java.util.List;
import org.balanceservice.ledger.rules.Account;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Receipt;
import org.balanceservice.ledger.rules.Refusal;
import org.balanceservice.ledger.rules.Work;
import org.jspecify.annotations.Nullable;

/** Where commands are decided and made durable. One thread calls it. */
public interface AccountSink {
  /** What became of one item of work. */
  sealed interface Result {
    /**
     * Whether it must be settled before anyone hears it, since it tells of what has committed. So
     * must a 500: if no beat gets through either, as during a restore, it was an outage.
     */
    default boolean awaitsSettling() {
      return this instanceof Accepted
          || this instanceof Refused
          || this instanceof Decided
          || (this instanceof Failed failed && failed.refusal().problem().status() == 500);
    }
  }

  /** The command, or an earlier one under its name, has committed. */
  record Accepted(Receipt receipt) implements Result {}

  /** The books or the database refuse the command. */
  record Refused(Refusal refusal) implements Result {}

  /**
   * The first commands of a sequence, one at least, each accepted or refused. If some are left, the
   * next of them has to wait.
   */
  record Decided(List<Result> results) implements Result {}

  /** The command's transaction failed. The refusal says whether it may have committed. */
  record Failed(Refusal refusal) implements Result {}

  /**
   * Another transaction holds a lock. The command did nothing and may be tried again.
   *
   * @param account null if the lock is not known to be an account's
   */
  record Busy(@Nullable AccountId account) implements Result {}

  /** The command did nothing yet, since more holds are due than one transaction releases. */
  record AwaitsExpiry(AccountId account) implements Result {}

  /**
   * A finished group.
   *
   * @param results one for each item of work, in order
   * @param changed the accounts that the group changed, as it left them
   * @param applied how many commands changed something
   */
  record Commit(List<Result> results, List<Account> changed, int applied) {}

  /** Applies the work in order. If it throws, any of it may have committed. */
  Commit commit(long timeline, List<? extends Work> group);
}
