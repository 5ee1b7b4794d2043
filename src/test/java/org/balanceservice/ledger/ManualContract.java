package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;

/** Runs the worked example as the manual prints it. */
interface ManualContract extends OnALedger {
  /** A command, and the lines after it. */
  Pattern STEP =
      Pattern.compile(
          "^\\$ curl(?: -X (\\w+))? '?localhost:8080([^ '\\n]+)'?(?: --json '([^']+)')?\\n((?:[^$`\\n].*\\n)*)",
          Pattern.MULTILINE);

  @Test
  default void theExampleOfABatchGivesTheAnswerThatItShows() throws IOException {
    String page = Files.readString(Path.of("docs/batches.md")).replace("\r", "");
    assertAnswers(page.substring(0, page.indexOf("\n## ")));
  }

  @Test
  default void theWorkedExampleGivesTheAnswersThatItShows() throws IOException {
    String page = Files.readString(Path.of("docs/ledger.md")).replace("\r", "");
    String example = page.substring(page.indexOf("## A worked example"));
    assertAnswers(example.substring(0, example.indexOf("\n## ")).replaceAll(" \\\\\n +", " "));
  }

  private void assertAnswers(String example) {
    int steps = 0;
    for (Matcher step = STEP.matcher(example); step.find(); steps++) {
      UnaryOperator<String> dated = monthEndingAt(Instant.now().truncatedTo(ChronoUnit.MICROS));
      String path = dated.apply(step.group(2));
      String method =
          Objects.requireNonNullElse(step.group(1), step.group(3) == null ? "GET" : "POST");
      Answer answer =
          step.group(3) == null
              ? api().send(method, path)
              : api().send(method, path, step.group(3));
      String shown = dated.apply(step.group(4)).replaceAll("\n +", "").strip();
      assertThat(answer.status()).as(step.group()).isLessThan(300);
      assertThat(answer.body().replace("\uFEFF", "").replace("\r", "").strip())
          .as(step.group())
          .matches(
              Splitter.on('…')
                  .splitToStream(shown)
                  .map(Pattern::quote)
                  .collect(Collectors.joining(".*")));
    }
    assertThat(steps)
        .isPositive()
        .isEqualTo(example.lines().filter(line -> line.startsWith("$ ")).count());
  }

  /** Moves the example's month so that it has just ended, and has all the steps so far in it. */
  private static UnaryOperator<String> monthEndingAt(Instant end) {
    return text ->
        text.replace("2027-01-01T", "2000-01-01T")
            .replace("2027-01-31T23:59:59.999999Z", end.toString())
            .replace("2027-02-01T00:00:00Z", end.toString());
  }
}
