package org.balanceservice.monitoring;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A metric that a PromQL query names, with the label values that it names for it. */
record Selector(String metric, List<String> labels) {
  private static final Pattern NOT_METRICS =
      Pattern.compile(
          "\\b(\\w+ by|\\w+ without|on|ignoring)\\s*\\([^)]*\\)|\\[[^]]*]|\\b(and|or|unless)\\b|\\w+\\s*\\(");
  private static final Pattern METRIC = Pattern.compile("\\b([a-zA-Z_]\\w*)(?:\\{([^}]*)})?");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)(?:=~|!=|=)\"([^\"]*)\"");

  static List<Selector> in(String query) {
    return METRIC
        .matcher(NOT_METRICS.matcher(query).replaceAll(" "))
        .results()
        .map(found -> new Selector(found.group(1), labelsIn(found.group(2))))
        .toList();
  }

  private static List<String> labelsIn(String matchers) {
    return MATCHER
        .matcher(matchers == null ? "" : matchers)
        .results()
        // Prometheus adds the job when it scrapes.
        .filter(matcher -> !matcher.group(1).equals("job"))
        .flatMap(Selector::alternatives)
        .toList();
  }

  private static Stream<String> alternatives(MatchResult matcher) {
    return Stream.of(matcher.group(2).split("\\|"))
        .map(value -> matcher.group(1) + "=\"" + value + "\"");
  }

  /** Whether a scrape has this metric, and each of these label values on it. */
  boolean existsIn(String scrape) {
    List<String> series =
        scrape
            .lines()
            .filter(line -> line.startsWith(metric + " ") || line.startsWith(metric + "{"))
            .toList();
    return !series.isEmpty() && labels.stream().allMatch(String.join("\n", series)::contains);
  }
}
