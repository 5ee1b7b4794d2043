package org.balanceservice.account;

import java.util.List;

/** Where writes are decided and made durable. One thread calls it. */
public interface AccountSink {
  /** What became of one write. */
  sealed interface Result {}

  /** The write, or an earlier one with its key, has committed. */
  record Accepted(Receipt receipt) implements Result {}

  /** The write is answered with an error. */
  record Refused(Refusal refusal) implements Result {}

  /** Another transaction holds the account. The write did nothing and may be tried again. */
  record Busy() implements Result {}

  /** An account's new state, and the change-log row that committed with it. */
  record Logged(long row, Balance balance) {}

  /**
   * A finished group.
   *
   * @param results one for each write, in order
   * @param changed the accounts that the group changed
   * @param reported every version that a result tells of, also those that others committed
   */
  record Commit(List<Result> results, List<Logged> changed, List<Change> reported) {}

  /** Applies the writes in order. If it throws, any of them may have committed. */
  Commit commit(List<Write> writes);
}
