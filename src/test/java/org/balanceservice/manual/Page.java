package org.balanceservice.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.balanceservice.testing.Unchecked;

/** A page of the manual. */
record Page(String text) {
  static Page of(String name) {
    return new Page(Unchecked.get(() -> Files.readString(Path.of("docs", name))).replace("\r", ""));
  }

  List<String> blocks(String language) {
    return all("(?s)```" + language + "\n(.*?)```");
  }

  /** The pattern's first group, which must be the same wherever it matches. */
  String only(String pattern) {
    List<String> found = all(pattern).stream().distinct().toList();
    assertThat(found).as(pattern).hasSize(1);
    return found.get(0);
  }

  private List<String> all(String pattern) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
