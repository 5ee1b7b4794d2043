package org.balanceservice.faults;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.balanceservice.history.Mix;
import org.balanceservice.history.Run;
import org.balanceservice.history.Tally;
import org.balanceservice.history.Verdict;
import org.balanceservice.testing.Unchecked;
import org.junit.jupiter.api.Test;

/**
 * Measures a Redis outage on two instances, under 99% reads and 1% writes from 64 connections. The
 * figures are printed, and only the history is asserted on. Use an idle machine. {@code
 * -Doutage.seconds} sets the length of an outage, and the other phases scale with it.
 */
class RedisOutageFigures {
  private static final int OUTAGE_SECONDS = Integer.getInteger("outage.seconds", 15);
  private static final Duration WARM_UP = Duration.ofSeconds(6L * OUTAGE_SECONDS);

  @Test
  void readsStayFreshWhileRedisIsKilledOrFrozen() {
    try (var bed = new Testbed(Fleet.FULL_COMPILER);
        Run run = bed.fleet.workload().accounts(1000).clients(64, Mix.getsAndPuts(99, 1)).start()) {
      Unchecked.sleep(WARM_UP);
      for (Fault fault : List.of(Fault.REDIS_KILLED, Fault.REDIS_FROZEN)) {
        measure(bed, fault, run.traffic().reads());
      }
      Verdict verdict = bed.fleet.check(run);
      System.out.printf("%s %s%n", run.traffic(), verdict);
      verdict.requireClean();
    }
  }

  private static void measure(Testbed bed, Fault fault, Tally reads) {
    long before = median(ratesOver(OUTAGE_SECONDS, reads));
    long succeededBefore = reads.succeeded();
    long failedBefore = reads.failed();
    long during;
    Damage damage = fault.inject(bed, bed.a());
    try (damage) {
      during = median(ratesOver(OUTAGE_SECONDS, reads));
    }
    long succeeded = reads.succeeded() - succeededBefore;
    long[] after = ratesOver(2 * OUTAGE_SECONDS, reads);
    // Reads that fail just after the return count against the outage too.
    long failed = reads.failed() - failedBefore;
    System.out.printf(
        "%s: %.3f%% of reads succeeded (%d, and %d failed); %d reads/s before, %d during;"
            + " back to 90%% %s%n  reads/s after its return: %s%n",
        fault,
        100.0 * succeeded / (succeeded + failed),
        succeeded,
        failed,
        before,
        during,
        whenBack(after, before),
        Arrays.toString(after));
  }

  private static String whenBack(long[] rates, long baseline) {
    for (int second = 0; second < rates.length; second++) {
      if (rates[second] >= 0.9 * baseline) {
        return "within " + (second + 1) + " s";
      }
    }
    return "not within " + rates.length + " s";
  }

  /** The successful reads of each second. */
  private static long[] ratesOver(int seconds, Tally reads) {
    long[] rates = new long[seconds];
    for (int second = 0; second < seconds; second++) {
      long start = System.nanoTime();
      long before = reads.succeeded();
      Unchecked.sleep(Duration.ofSeconds(1));
      rates[second] = Math.round((reads.succeeded() - before) * 1e9 / (System.nanoTime() - start));
    }
    return rates;
  }

  private static long median(long[] values) {
    return LongStream.of(values).sorted().toArray()[values.length / 2];
  }
}
