package org.balanceservice.simulation;

import java.util.List;
import java.util.SplittableRandom;

/** The one source of chance in a run. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  double fraction() {
    return random.nextDouble();
  }

  boolean chance(double probability) {
    return probability > 0 && fraction() < probability;
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  long id() {
    return random.nextLong(1, Long.MAX_VALUE);
  }

  double oneOf(double... choices) {
    return choices[below(choices.length)];
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** One of the last few. */
  <T> T recent(List<T> choices) {
    return choices.get(choices.size() - 1 - below(Math.min(4, choices.size())));
  }

  long nanosUpTo(double seconds) {
    return nanos(fraction() * seconds);
  }

  /** The gap between events that come at random, this far apart on average. */
  long nanosAround(double seconds) {
    return nanos(-Math.log(1 - fraction()) * seconds);
  }

  static long nanos(double seconds) {
    return (long) (seconds * 1e9);
  }
}
