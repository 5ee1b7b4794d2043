package org.balanceservice.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.balanceservice.bench.Report.Staleness;

/** The report's tables. One with no lines is the empty string. */
final class Markdown {
  private Markdown() {}

  static String sections(Map<String, String> bodies) {
    return bodies.entrySet().stream()
        .filter(section -> !section.getValue().isEmpty())
        .map(section -> "## " + section.getKey() + "\n\n" + section.getValue())
        .collect(joining("\n"));
  }

  static String list(List<String> items) {
    return items.stream().map(item -> "- " + item + "\n").collect(joining());
  }

  static String findings(List<Finding> findings) {
    return table(
        List.of("What", "Measured", "Goal", "Met"),
        4,
        findings.stream().map(Markdown::finding).collect(joining()));
  }

  static String finding(Finding finding) {
    return line(List.of(finding.subject(), finding.measured(), finding.goal(), finding.verdict()));
  }

  static String results(List<List<Result>> rows, Map<Target, Staleness> staleness) {
    var heads =
        new ArrayList<>(
            List.of(
                "Load",
                "Target",
                "Requests/s",
                "Ours ÷ it",
                "p50 ms",
                "p99 ms",
                "CPU µs",
                "Wrong"));
    if (!staleness.isEmpty()) {
      heads.add("Stale reads");
    }
    var lines = new StringBuilder();
    boolean allWarm = true;
    for (List<Result> row : rows) {
      for (Result result : row) {
        List<String> cells = cells(result, row.get(0));
        if (!staleness.isEmpty()) {
          Staleness seen = staleness.get(result.target());
          cells.add(seen == null ? "" : seen.toString());
        }
        lines.append(line(cells));
        allWarm &= result.warm();
      }
    }
    return table(heads, 2, lines.toString())
        + (allWarm
            ? ""
            : "\n† Not fully warm: the warm-up reached its cap, or the JIT was at work.\n");
  }

  private static List<String> cells(Result result, Result first) {
    boolean compared = first.target() == Target.OURS && result.target() != Target.OURS;
    return new ArrayList<>(
        List.of(
            result.title(),
            result.target().title + (result.warm() ? "" : " †"),
            "%,.0f".formatted(result.rate()),
            compared ? Finding.times(first.rate() / result.rate()) : "",
            "%.2f".formatted(result.median(Sample::p50Millis)),
            "%.2f".formatted(result.median(Sample::p99Millis)),
            "%.1f".formatted(result.median(Sample::cpuMicros)),
            "%,d".formatted(result.wrong())));
  }

  /** The columns after those of text are numbers, and align right. */
  private static String table(List<String> heads, int textColumns, String lines) {
    String rule = "|---".repeat(textColumns) + "|--:".repeat(heads.size() - textColumns) + "|\n";
    return lines.isEmpty() ? "" : line(heads) + rule + lines;
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
