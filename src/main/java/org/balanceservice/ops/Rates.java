package org.balanceservice.ops;

import com.google.common.collect.EvictingQueue;
import java.util.Queue;
import java.util.function.ToLongFunction;
import org.balanceservice.cache.ReadCounts;
import org.balanceservice.ledger.commit.WriteCounts;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Turns this instance's counts into rates, so that they don't depend on who polls, or when. */
@Component
final class Rates {
  private static final int WINDOW_SECONDS = 5;

  /** Over the last five seconds. Reads count accounts, refused ones too. */
  public record PerSecond(
      double reads, double writes, double bloom, double near, double redis, double database) {}

  private record Sample(long nanos, Status.Reads reads, long writes) {}

  private final ReadCounts reads;
  private final WriteCounts writes;
  private final Queue<Sample> samples = EvictingQueue.create(WINDOW_SECONDS + 1);

  private volatile PerSecond latest = new PerSecond(0, 0, 0, 0, 0, 0);

  Rates(ReadCounts reads, WriteCounts writes) {
    this.reads = reads;
    this.writes = writes;
  }

  PerSecond latest() {
    return latest;
  }

  @Scheduled(fixedDelay = 1000)
  void sample() {
    Sample now = new Sample(System.nanoTime(), Status.Reads.of(reads), writes.committed.sum());
    samples.add(now);
    Sample then = samples.element();
    latest =
        new PerSecond(
            rate(then, now, sample -> sample.reads.total()),
            rate(then, now, Sample::writes),
            rate(then, now, sample -> sample.reads.bloom()),
            rate(then, now, sample -> sample.reads.near()),
            rate(then, now, sample -> sample.reads.redis()),
            rate(then, now, sample -> sample.reads.database()));
  }

  private static double rate(Sample then, Sample now, ToLongFunction<Sample> count) {
    return 1e9
        * (count.applyAsLong(now) - count.applyAsLong(then))
        / Math.max(1, now.nanos - then.nanos);
  }
}
