package org.balanceservice.bench;

import java.util.ArrayList;
import java.util.List;
import org.balanceservice.testing.Unchecked;

/** Warms trials up, then times them in turn. */
final class Meter {
  /**
   * Few connections leave the JIT compiler a core. Behind 64 it crawls, and the rate looks flat.
   */
  private static final int COMPILING_CONNECTIONS = 4;

  /** All connections take branches that a few never did, and the code is compiled again. */
  private static final int REST_UNDER_LOAD_SECONDS = 6;

  /** Until HotSpot has seen this many calls, a resting compiler may only be waiting for them. */
  private static final int CALLS_TO_OPTIMISE = 15_000;

  private static final double STILL_RISING = 1.05;

  private final Options options;
  private final Wrk wrk;
  private final Report report;
  private int seeds;

  Meter(Options options, Wrk wrk, Report report) {
    this.options = options;
    this.wrk = wrk;
    this.report = report;
  }

  /** Reports and returns the trials' results. One that fails is reported and left out. */
  List<Result> measure(String setting, List<Trial> trials) {
    record Entrant(Trial trial, Result result, String name) {}
    var entrants = new ArrayList<Entrant>();
    for (Trial trial : trials) {
      Target target = trial.deployment().target;
      String name = "%s, %s %s".formatted(target.title, trial.load(), setting).strip();
      report.attempt(
          name,
          () -> {
            boolean settled = warmUp(trial, name);
            var result = new Result(trial.load(), setting, target, settled, new ArrayList<>());
            entrants.add(new Entrant(trial, result, name));
          });
    }
    if (options.pause && !entrants.isEmpty()) {
      Progress.say("Warm. Press Enter for the timed runs.");
      Unchecked.run(System.in::read);
    }
    for (int round = 1; round <= options.rounds; round++) {
      int seed = ++seeds;
      for (Entrant entrant : List.copyOf(entrants)) {
        List<Sample> samples = entrant.result().samples();
        Runnable run = () -> samples.add(timed(entrant.trial(), seed));
        if (report.attempt(entrant.name(), run)) {
          Progress.say("%s, round %d: %s", entrant.name(), round, samples.get(round - 1));
        } else {
          entrants.remove(entrant);
        }
      }
    }
    List<Result> results = entrants.stream().map(Entrant::result).toList();
    report.add(results);
    return results;
  }

  private Sample timed(Trial trial, int seed) {
    // A short run would hold too few batches to count them well.
    int seconds = options.seconds * (trial.load().operations() > 1 ? 3 : 1);
    Sample sample = trial.run(wrk, seconds, seed);
    if (sample.rate() == 0) {
      throw new IllegalStateException("The server answered nothing");
    }
    return sample;
  }

  /** Fills the caches, lets the JIT finish and the rate level off. False if the cap came first. */
  boolean warmUp(Trial trial, String name) {
    if (trial.load().needsFullCaches()) {
      trial.deployment().fill();
    }
    int spent = 0;
    // A compiler that has been busy must rest for two seconds, since it works in bursts.
    int restDue = 1;
    double requests = 0;
    Trial gentle = trial.withConnections(COMPILING_CONNECTIONS);
    for (; restDue > 0 && spent < options.warmUpSeconds - 2; spent++) {
      Sample second = gentle.run(wrk, 1, ++seeds);
      requests += second.rate();
      if (second.compiling() >= Sample.COMPILER_AT_REST) {
        restDue = 2;
      } else if (requests >= CALLS_TO_OPTIMISE) {
        restDue--;
      }
    }
    boolean level = false;
    int rested = 0;
    for (double last = 0; !level && spent < options.warmUpSeconds; spent++) {
      Sample second = trial.run(wrk, 1, ++seeds);
      rested = second.compiling() < Sample.COMPILER_AT_REST ? rested + 1 : 0;
      level = second.rate() < last * STILL_RISING && rested >= REST_UNDER_LOAD_SECONDS;
      last = second.rate();
    }
    boolean settled = restDue == 0 && level;
    Progress.say("%s: warmed for %d s%s", name, spent, settled ? "" : ", and had not settled");
    return settled;
  }
}
