package org.balanceservice.cache.freshness;

import java.util.function.Consumer;

/**
 * Carries short texts between instances. It may lose, repeat, delay and reorder them: that costs a
 * write its speed, never its safety.
 */
public interface Messenger {
  /** For an instance with no way to reach the others. */
  Messenger NONE =
      new Messenger() {
        @Override
        public void send(String text) {}

        @Override
        public void listen(Consumer<String> listener) {}
      };

  /** Sends the text to every other instance, and perhaps to this one. Never blocks or throws. */
  void send(String text);

  /** Sets the one listener, which neither blocks nor throws. Called before anything is sent. */
  void listen(Consumer<String> listener);
}
