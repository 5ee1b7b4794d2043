package org.balanceservice.bench;

import java.util.Map;

/**
 * One run.
 *
 * @param cpuMicros the server processes' CPU time for each request
 * @param compiling the share of a core that their JIT compilers took
 * @param counters for ours, what rose in its status: which tiers answered, and any trouble
 */
record Sample(
    double rate,
    double p50Millis,
    double p99Millis,
    double cpuMicros,
    long wrong,
    double compiling,
    Map<String, Long> counters) {

  static final double COMPILER_AT_REST = 0.1;

  @Override
  public String toString() {
    return "%,.0f/s, p50 %.2f ms, p99 %.2f ms, %.1f us CPU, %d wrong, JIT %.0f%% %s"
        .formatted(
            rate,
            p50Millis,
            p99Millis,
            cpuMicros,
            wrong,
            compiling * 100,
            counters.isEmpty() ? "" : counters);
  }
}
