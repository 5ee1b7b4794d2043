package org.balanceservice.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.balanceservice.testing.Dependency;
import org.balanceservice.testing.Unchecked;

/** The recipes of the pages on operations and access, so that tests run what they say. */
public final class Manual {
  private static final Pattern BLOCK = Pattern.compile("(?s)```[a-z]*\n(.*?)```");

  private Manual() {}

  /** The one block of code that has this text in it. */
  public static String recipe(String containing) {
    String pages = read("docs/operations.md") + read("docs/access.md");
    List<String> blocks =
        BLOCK
            .matcher(pages)
            .results()
            .map(b -> b.group(1))
            .filter(b -> b.contains(containing))
            .toList();
    assertThat(blocks).as("recipes with " + containing).hasSize(1);
    return blocks.get(0);
  }

  /** A recipe's settings, with its examples replaced by real values. */
  public static Dependency settings(String containing, Map<String, String> realValues) {
    String recipe = recipe(containing);
    assertThat(recipe).contains(realValues.keySet());
    Map<String, String> settings =
        replace(recipe, realValues)
            .lines()
            .map(line -> line.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    return () -> settings;
  }

  /** A recipe's settings, as they stand. */
  public static Dependency settings(String containing) {
    return settings(containing, Map.of(containing, containing));
  }

  /** Replaces the examples in one pass. */
  public static String replace(String text, Map<String, String> realValues) {
    String any = realValues.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
    return Pattern.compile(any)
        .matcher(text)
        .replaceAll(example -> Matcher.quoteReplacement(realValues.get(example.group())));
  }

  private static String read(String page) {
    return Unchecked.get(() -> Files.readString(Path.of(page)));
  }
}
