package org.balanceservice.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The command line. */
@Command(
    name = "bench/run",
    description = "Measures the service and its peers. See bench/README.md.",
    sortOptions = false,
    sortSynopsis = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
final class Options {
  @Option(names = "--sections", split = ",", description = "Of: ${COMPLETION-CANDIDATES}.")
  Set<Section> sections = EnumSet.allOf(Section.class);

  @Option(names = "--loads", split = ",", description = "Of: ${COMPLETION-CANDIDATES}.")
  Set<Load> loads = EnumSet.allOf(Load.class);

  @Option(names = "--targets", split = ",", description = "Of: ${COMPLETION-CANDIDATES}.")
  Set<Target> targets = EnumSet.allOf(Target.class);

  @Option(names = "--seconds", converter = Positive.class, description = "Length of a timed run.")
  int seconds = 2;

  @Option(names = "--rounds", converter = Positive.class, description = "Timed runs for a row.")
  int rounds = 3;

  @Option(
      names = "--warm-up",
      converter = Positive.class,
      description = "Most seconds of warm-up for a row.")
  int warmUpSeconds = 24;

  @Option(names = "--accounts", converter = Positive.class, description = "Rows in each table.")
  int accounts = 100_000;

  @Option(names = "--connections", converter = Positive.class, description = "Open connections.")
  int connections = 64;

  @Option(
      names = "--sizes",
      split = ",",
      converter = Positive.class,
      description = "Table sizes for the scale section.")
  List<Integer> sizes = List.of(1_000_000, 10_000_000);

  @Option(names = "--import-rows", converter = Positive.class, description = "Rows to import.")
  int importRows = 1_000_000;

  @Option(
      names = "--history-sizes",
      split = ",",
      converter = Positive.class,
      description = "Lines of history for the history-size section.")
  List<Integer> historySizes = List.of(1_000_000, 10_000_000);

  @Option(
      names = "--transfer-sizes",
      split = ",",
      converter = Positive.class,
      description = "Transfers for the payments section.")
  List<Integer> transferSizes = List.of(1_000_000, 10_000_000);

  @Option(
      names = "--changes",
      converter = Positive.class,
      description = "Changes behind a long transaction.")
  int changes = 5_000_000;

  @Option(names = "--released-jar", description = "The first release, to compare with.")
  @Nullable Path releasedJar;

  @Option(names = "--java-home", description = "The JDK of every server.")
  Path javaHome = Path.of(System.getProperty("java.home"));

  @Option(names = "--other-java-home", description = "A second JDK, for the other-java section.")
  @Nullable Path otherJavaHome;

  @Option(names = "--kafka", description = "Also start Kafka, for ours.")
  boolean kafka;

  @Option(names = "--jvm-flag", description = "One more JVM flag for ours. May be repeated.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--set", description = "One more NAME=VALUE setting for ours. May be repeated.")
  Map<String, String> settings = new HashMap<>();

  @Option(
      names = "--postgres",
      description = "A NAME=VALUE setting of PostgreSQL. May be repeated.")
  Map<String, String> postgresSettings = new HashMap<>();

  @Option(names = "--pause", description = "Wait for Enter before each row's timed runs.")
  boolean pause;

  @Option(names = "--out", description = "The folder for results and server logs.")
  Path out = Path.of("bench/target");

  @Option(names = "--help", usageHelp = true, description = "Show this.")
  boolean help;

  /** Parses the arguments, or prints help or the mistake and exits. */
  static Options parse(String... arguments) {
    var options = new Options();
    var parser = new CommandLine(options);
    try {
      parser.parseArgs(arguments);
    } catch (CommandLine.ParameterException mistake) {
      System.err.println(mistake.getMessage());
      System.exit(CommandLine.ExitCode.USAGE);
    }
    if (options.help) {
      parser.usage(System.out);
      System.exit(CommandLine.ExitCode.OK);
    }
    return options;
  }

  /** A constant as it is typed. */
  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("[1-9][0-9]{0,7}")) {
        throw new TypeConversionException(text + " is not a number from 1 to 99999999");
      }
      return Integer.valueOf(text);
    }
  }
}
