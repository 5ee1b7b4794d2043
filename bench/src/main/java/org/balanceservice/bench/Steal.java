package org.balanceservice.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.balanceservice.testing.Unchecked;

/** A virtual machine's CPU time so far: what it used, and what it wanted and its host kept. */
record Steal(long used, long stolen) {
  private static final int TOLERATED_PERCENT = 5;

  static Steal soFar() {
    String line = Unchecked.get(() -> Files.readAllLines(Path.of("/proc/stat"))).get(0);
    // user, nice, system, idle, iowait, irq, softirq, steal
    long[] ticks = Arrays.stream(line.split(" +")).skip(1).mapToLong(Long::parseLong).toArray();
    return new Steal(ticks[0] + ticks[1] + ticks[2] + ticks[5] + ticks[6], ticks[7]);
  }

  /** A missed goal, if the host has kept so much since then that the section's figures mislead. */
  Optional<Finding> spoiled(Section section) {
    Steal now = soFar();
    long kept = now.stolen - stolen;
    long percent = 100 * kept / Math.max(1, kept + now.used - used);
    return percent < TOLERATED_PERCENT
        ? Optional.empty()
        : Optional.of(
            new Finding(
                "CPU stolen by the host in " + section,
                percent + "%",
                "under " + TOLERATED_PERCENT + "%",
                false));
  }
}
