package org.balanceservice.checker;

import static org.balanceservice.checker.Step.ATOMIC_OPERATIONS;
import static org.balanceservice.checker.Step.BANK_BATCH;
import static org.balanceservice.checker.Step.BANK_LISTING;
import static org.balanceservice.checker.Step.BATCH;
import static org.balanceservice.checker.Step.CAPTURE;
import static org.balanceservice.checker.Step.CREATE;
import static org.balanceservice.checker.Step.DELETE;
import static org.balanceservice.checker.Step.EXPORT;
import static org.balanceservice.checker.Step.GET;
import static org.balanceservice.checker.Step.HISTORY;
import static org.balanceservice.checker.Step.HOLD;
import static org.balanceservice.checker.Step.OPERATIONS;
import static org.balanceservice.checker.Step.OVERDRAFT;
import static org.balanceservice.checker.Step.PUT;
import static org.balanceservice.checker.Step.REFUSED_DELETE;
import static org.balanceservice.checker.Step.REPLAYED_PUT;
import static org.balanceservice.checker.Step.SQL_TRANSFER;
import static org.balanceservice.checker.Step.TRANSFER;
import static org.balanceservice.checker.Step.VOID;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** How a client chooses and paces its steps. */
public final class Mix {
  /** Reads only, one in a hundred a batch. */
  public static final Mix READS = of(Map.of(GET, 99, BATCH, 1));

  /** Writes to single accounts, of every kind. None is repeated for want of an answer. */
  public static final Mix WRITES =
      of(Map.of(PUT, 5, REPLAYED_PUT, 1, CREATE, 2, DELETE, 1, REFUSED_DELETE, 1));

  /** The answers that no cache gives. An instance runs one export at a time, so use one client. */
  public static final Mix REPORTS = of(Map.of(HISTORY, 5, BANK_LISTING, 2, EXPORT, 1));

  /** Transfers, holds and reversals, each repeated on the other instance until it is answered. */
  public static final Mix BANKING =
      of(
          Map.of(
              TRANSFER,
              5,
              OVERDRAFT,
              1,
              HOLD,
              3,
              CAPTURE,
              2,
              VOID,
              1,
              Step.DRAW,
              3,
              Step.REVERSAL,
              3,
              OPERATIONS,
              1,
              ATOMIC_OPERATIONS,
              2));

  public static final Mix BANK_BATCHES = of(Map.of(BANK_BATCH, 1));

  /** Needs {@link Workload#database}. */
  public static final Mix PLAIN_SQL = of(Map.of(SQL_TRANSFER, 1));

  /** Each step as often as its weight. */
  final List<Step> steps;

  /** The rest after each step. */
  final Duration pause;

  /** Whether each write is followed at once by a read from the next instance. */
  final boolean readsBack;

  /** How many reads of one account are sent together, by HTTP pipelining. */
  final int pipeline;

  private Mix(List<Step> steps, Duration pause, boolean readsBack, int pipeline) {
    this.steps = steps;
    this.pause = pause;
    this.readsBack = readsBack;
    this.pipeline = pipeline;
  }

  private static Mix of(Map<Step, Integer> weights) {
    List<Step> steps =
        weights.keySet().stream()
            .sorted()
            .flatMap(step -> Collections.nCopies(weights.get(step), step).stream())
            .toList();
    return new Mix(steps, Duration.ZERO, true, 1);
  }

  /** Needs no more of a service than GET and PUT, both answering with balance and version. */
  public static Mix getsAndPuts(int gets, int puts) {
    return of(Map.of(GET, gets, PUT, puts));
  }

  public Mix pausing(Duration pause) {
    return new Mix(steps, pause, readsBack, pipeline);
  }

  /** For a client that must carry on while the next instance is frozen. */
  public Mix withoutReadingBack() {
    return new Mix(steps, pause, false, pipeline);
  }

  /**
   * Many more reads for the same CPU. Each counts as lasting from when all were sent until all were
   * answered, which is a little lenient, so keep some clients that send one at a time.
   */
  public Mix pipelining(int pipeline) {
    return new Mix(steps, pause, readsBack, pipeline);
  }
}
