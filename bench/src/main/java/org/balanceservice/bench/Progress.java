package org.balanceservice.bench;

import com.google.errorprone.annotations.FormatMethod;
import java.lang.management.ManagementFactory;

/** What is going on, on standard error, so that standard output is Markdown alone. */
final class Progress {
  private Progress() {}

  @FormatMethod
  static void say(String format, Object... arguments) {
    long seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1000;
    System.err.printf("[%02d:%02d] %s%n", seconds / 60, seconds % 60, format.formatted(arguments));
  }
}
