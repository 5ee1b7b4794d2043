package org.balanceservice.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.balanceservice.testing.Answer;
import org.junit.jupiter.api.Test;

/** Runs the examples as the manual prints them. */
interface ManualContract extends OnALedger {
  /** A command, and the lines after it. */
  Pattern STEP =
      Pattern.compile(
          "^\\$ curl(?: -X (\\w+))? ['\"]?localhost:8080([^ '\"\\n]+)['\"]?(?: --json '([^']+)')?\\n((?:[^$`\\n].*\\n)*)",
          Pattern.MULTILINE);

  /** The one command that is not curl. */
  String END_THE_MONTH = "$ sleep 1; end=$(date -u +%FT%TZ)\n";

  @Test
  default void theRecipesGiveTheAnswersThatTheyShow() throws IOException {
    assertAnswers(Files.readString(Path.of("docs/recipes.md")).replace("\r", ""));
  }

  @Test
  default void theExampleOfABatchGivesTheAnswerThatItShows() throws IOException {
    String page = Files.readString(Path.of("docs/batches.md")).replace("\r", "");
    assertAnswers(page.substring(0, page.indexOf("\n## ")));
  }

  @Test
  default void theWorkedExampleGivesTheAnswersThatItShows() throws IOException {
    String page = Files.readString(Path.of("docs/ledger.md")).replace("\r", "");
    String example = page.substring(page.indexOf("## A worked example"));
    int end = example.indexOf(END_THE_MONTH);
    assertAnswers(example.substring(0, end));
    String after = example.substring(end + END_THE_MONTH.length(), example.indexOf("\n## "));
    assertAnswers(after.replace("$end", Instant.now().toString()));
  }

  private void assertAnswers(String example) {
    int steps = 0;
    for (Matcher step = STEP.matcher(example); step.find(); steps++) {
      String path = step.group(2);
      String method =
          Objects.requireNonNullElse(step.group(1), step.group(3) == null ? "GET" : "POST");
      Answer answer =
          step.group(3) == null
              ? api().send(method, path)
              : api().send(method, path, step.group(3));
      String shown = step.group(4).replaceAll("\n +", "").strip();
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
}
