package org.balanceservice.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * A trial's timed runs. Its figures are their medians.
 *
 * @param setting how the row differs from the headline's conditions; empty if it does not
 * @param settled whether the warm-up levelled off before its cap
 */
record Result(Load load, String setting, Target target, boolean settled, List<Sample> samples) {
  String title() {
    return setting.isEmpty() ? load.title : load.title + ", " + setting;
  }

  /** False also if the JIT went back to work in the timed runs. */
  boolean warm() {
    return settled && median(Sample::compiling) < Sample.COMPILER_AT_REST;
  }

  double rate() {
    return median(Sample::rate);
  }

  long wrong() {
    return samples.stream().mapToLong(Sample::wrong).sum();
  }

  double median(ToDoubleFunction<Sample> figure) {
    return median(samples.stream().mapToDouble(figure));
  }

  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
