package org.balanceservice.freshness;

import java.util.List;
import java.util.OptionalLong;
import org.balanceservice.account.Change;

/**
 * Carries notices between instances. It may lose, repeat, delay and reorder them: that costs a
 * write its speed, never its safety.
 */
public interface Messenger {
  /** For an instance with no way to reach the others. */
  Messenger NONE =
      new Messenger() {
        @Override
        public void announce(Notice notice) {}

        @Override
        public void listen(Listener listener) {}
      };

  /** Committed changes. The number is the sender's own, and comes back in each confirmation. */
  record Notice(long history, long number, List<Change> changes) {}

  /** Sends the notice to every other instance. Never blocks and never throws. */
  void announce(Notice notice);

  /** Sets the one listener. Called once, before the first notice is announced. */
  void listen(Listener listener);

  /** Hears other instances. Its methods don't block. */
  interface Listener {
    /**
     * Applies a notice. Returns the member id to confirm to its sender, or empty to stay silent.
     */
    OptionalLong onNotice(Notice notice);

    /** A member has applied the notice that this instance sent under that number. */
    void onConfirmation(long number, long member);
  }
}
