package org.balanceservice.checker;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.balanceservice.checker.RecordingClient.Message;
import org.balanceservice.checker.RecordingClient.Outcome;
import org.balanceservice.testing.Unchecked;

/** One client: its dice, its own instance and the next one. */
record Caller(Mix mix, SplittableRandom random, RecordingClient own, RecordingClient next) {
  private static final int MOST_ATTEMPTS = 3000;
  private static final Duration PAUSE_BETWEEN_ATTEMPTS = Duration.ofMillis(40);

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Repeats the request, on one instance after the other, until it is applied or refused. */
  Outcome insist(Message message) {
    return insist(client -> client.write(message), message.request());
  }

  <T> T insist(Function<RecordingClient, Optional<T>> send, Object what) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      Optional<T> outcome = send.apply(attempt % 2 == 0 ? own : next);
      if (outcome.isPresent()) {
        return outcome.get();
      }
      Unchecked.sleep(PAUSE_BETWEEN_ATTEMPTS);
    }
    throw new AssertionError("Never answered: " + what);
  }

  void readBack(String id) {
    if (mix.readsBack) {
      next.get(List.of(id));
    }
  }
}
