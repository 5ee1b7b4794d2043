package org.balanceservice.ledger.history;

import java.text.DateFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Marks a caller's text with an apostrophe where a spreadsheet would take it for something else.
 */
public final class SpreadsheetText {
  /** A spreadsheet that is set up for another country starts a cell at each semicolon. */
  private static final Pattern FORMULA =
      Pattern.compile("(?:^|(?<=[;\\t\\r\\n]))(?=[\\h\\v\"]*+[-=+@'＝＋－＠])");

  private static final Pattern DIGIT = Pattern.compile("\\p{Nd}");
  private static final Pattern WORD = Pattern.compile("\\p{IsLatin}++");

  /** A number, or a date or time without its names of months and days. */
  private static final Pattern NUMERIC =
      Pattern.compile(
          "(?:[-+.,:/%()\\p{Sc}\\p{Nd}\\h\\v年月日时時分秒]|(?<=\\d)t(?=\\d))++"
              + "(?:e[-+]?\\d+|[ap]m|(?<=\\h)[ap])?[\\h\\v]*+");

  /** A spreadsheet reads dates and truth values in its user's language. */
  private static final List<String> LANGUAGES = List.of("en", "de", "es", "fr", "it", "nl", "pt");

  private static final Set<String> TRUTH_VALUES =
      Set.of(
          "true false wahr falsch verdadero falso vrai faux vero waar onwaar verdadeiro"
              .split(" ", -1));
  private static final Set<String> MONTHS = names(DateFormatSymbols::getMonths, "mrz", "mrt");
  private static final Set<String> BESIDE_MONTHS = names(DateFormatSymbols::getWeekdays, "de");

  private SpreadsheetText() {}

  public static @Nullable String of(@Nullable String text) {
    if (text == null) {
      return null;
    }
    return isValue(text) ? "'" + text : FORMULA.matcher(text).replaceAll("'");
  }

  /** A number would lose its leading zeros or its last digits, and a date would be rewritten. */
  private static boolean isValue(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (!DIGIT.matcher(lower).find()) {
      return TRUTH_VALUES.contains(lower.strip());
    }
    boolean hasMonth =
        WORD.matcher(lower).results().map(MatchResult::group).anyMatch(MONTHS::contains);
    return NUMERIC.matcher(hasMonth ? withoutDateWords(lower) : lower).matches();
  }

  private static String withoutDateWords(String text) {
    return WORD.matcher(text)
        .replaceAll(
            word ->
                MONTHS.contains(word.group()) || BESIDE_MONTHS.contains(word.group()) ? " " : "$0");
  }

  /** Each name in each language, whole or cut to three letters or more, as in Sep and Sept. */
  private static Set<String> names(Function<DateFormatSymbols, String[]> kind, String... others) {
    Stream<String> names =
        LANGUAGES.stream()
            .map(language -> DateFormatSymbols.getInstance(Locale.forLanguageTag(language)))
            .flatMap(symbols -> Stream.of(kind.apply(symbols)))
            .map(name -> name.toLowerCase(Locale.ROOT))
            .flatMap(
                name ->
                    IntStream.rangeClosed(3, name.length()).mapToObj(n -> name.substring(0, n)));
    return Stream.concat(names, Stream.of(others)).collect(Collectors.toUnmodifiableSet());
  }
}
