package org.balanceservice.bench;

/** A line of the table of goals. */
record Finding(String subject, String measured, String goal, boolean met) {
  /** A figure that has no goal. */
  static Finding of(String subject, String measured) {
    return new Finding(subject, measured, "", false);
  }

  /** Wrong answers can be quick, so with any of them ours misses the goal. */
  static Finding ratio(Result ours, double ratio, String against, double goal) {
    String wrong = ours.wrong() == 0 ? "" : ", with %,d wrong".formatted(ours.wrong());
    return new Finding(
        ours.title(),
        times(ratio) + " " + against + wrong,
        goal == 0 ? "" : "%.1f×".formatted(goal),
        ratio >= goal && ours.wrong() == 0);
  }

  /** Rounded down, so that a near miss never reads as the goal. */
  static String times(double ratio) {
    return "%.2f×".formatted(Math.floor(ratio * 100) / 100);
  }

  String verdict() {
    if (goal.isEmpty()) {
      return "";
    }
    return met ? "yes" : "**no**";
  }
}
