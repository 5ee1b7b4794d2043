package org.balanceservice.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.testing.Unchecked;
import tools.jackson.databind.json.JsonMapper;

/** Everything measured so far. Each addition is printed and saved at once. */
final class Report {
  /** What the freshness checker saw. */
  record Staleness(long reads, long stale) {
    @Override
    public String toString() {
      return "%,d of %,d (%.2f%%)".formatted(stale, reads, 100.0 * stale / reads);
    }
  }

  private final Path directory;
  private final List<String> conditions;
  private final List<List<Result>> rows = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private final Map<Target, Staleness> staleness = new EnumMap<>(Target.class);
  private final List<String> failures = new ArrayList<>();
  private volatile boolean interrupted;

  Report(Path directory, List<String> conditions) {
    this.directory = directory;
    this.conditions = conditions;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> interrupted = true));
    save();
  }

  void add(List<Result> row) {
    if (!row.isEmpty()) {
      rows.add(row);
      System.err.println("\n" + Markdown.results(List.of(row), Map.of()));
      save();
    }
  }

  void add(Finding finding) {
    findings.add(finding);
    Progress.say("%s", Markdown.finding(finding).strip());
    save();
  }

  void add(Target target, Staleness seen) {
    staleness.put(target, seen);
    save();
  }

  /** Runs a step. If it fails, notes that and returns false, so that the run goes on. */
  boolean attempt(String name, Runnable step) {
    try {
      step.run();
      return true;
    } catch (RuntimeException | AssertionError failure) {
      if (interrupted) {
        // Ctrl-C is stopping the servers. Going on would start new ones that nothing stops.
        throw failure;
      }
      Progress.say("FAILED: %s: %s", name, failure);
      failures.add(name + ": " + failure.toString().lines().findFirst().orElseThrow());
      save();
      return false;
    }
  }

  boolean hasFailures() {
    return !failures.isEmpty();
  }

  /** The results under the headline's conditions, in the order of its loads. */
  List<List<Result>> headline() {
    return rows.stream()
        .filter(Report::isHeadline)
        .sorted(Comparator.comparing(row -> row.get(0).load()))
        .toList();
  }

  private static boolean isHeadline(List<Result> row) {
    return row.stream().allMatch(r -> r.setting().isEmpty() && Load.HEADLINE.contains(r.load()));
  }

  String markdown() {
    var parts = new LinkedHashMap<String, String>();
    parts.put("Conditions", Markdown.list(conditions));
    parts.put("Goals", Markdown.findings(findings));
    parts.put("Headline loads", Markdown.results(headline(), staleness));
    parts.put(
        "Other loads",
        Markdown.results(rows.stream().filter(row -> !isHeadline(row)).toList(), Map.of()));
    parts.put("Failed", Markdown.list(failures));
    return Markdown.sections(parts);
  }

  private void save() {
    var raw = new LinkedHashMap<String, Object>();
    raw.put("conditions", conditions);
    raw.put("findings", findings);
    raw.put("results", rows);
    raw.put("staleness", staleness);
    raw.put("failures", failures);
    Unchecked.run(
        () -> {
          Files.createDirectories(directory);
          JsonMapper.shared()
              .writerWithDefaultPrettyPrinter()
              .writeValue(directory.resolve("results.json"), raw);
          Files.writeString(directory.resolve("results.md"), markdown());
          if (headline().isEmpty()) {
            Files.deleteIfExists(directory.resolve("chart.svg"));
          } else {
            Files.writeString(directory.resolve("chart.svg"), Chart.svg(headline(), conditions));
          }
        });
  }
}
