package org.balanceservice.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
  private static final long USUAL_SEEDS = 400;

  /** A search ends at its first find, so this bound costs time only when the test fails. */
  private static final long SEEDS_TO_NOTICE = 5000;

  /** Each must happen at least once in ten runs, or the simulation no longer tests what it says. */
  private static final List<String> EVENTS =
      List.of(
          ("bloom,near,redis,database,max-stale,read with no wait,batch with no wait,unanswered read,"
                  + "refresh,taken lock,old value from Redis,SetBalance,Adjust,Delete,replay,refusal,"
                  + "unanswered write,answered import,answered query,answered flush,answered warm-up,"
                  + "plain SQL,commit out of order,too many lines,start from a checkpoint,"
                  + "renewal of a removed member,lost message,late message,"
                  + "failed call that takes effect never,failed call that takes effect now,"
                  + "failed call that takes effect later,crash,clean stop,freeze,suspend,clock step,"
                  + "cut-off,error in a beat,eviction,rebuild,failover,failover that loses commits,"
                  + "answer from a replaced server,ambush,bank,Transfer,PlaceHold,Capture,VoidHold,"
                  + "Expire,leg on a hold,reversal,answered batch,answered atomic batch,undone batch")
              .split(","));

  @Test
  void noSeedBreaksAPromise() throws IOException {
    Long chosen = Long.getLong("simulation.seed");
    if (chosen != null) {
      replay(chosen);
      return;
    }
    long seeds = Math.max(USUAL_SEEDS, Long.getLong("simulation.seeds", 0));
    Map<String, Long> totals = new ConcurrentSkipListMap<>();

    OptionalLong failing =
        LongStream.range(0, seeds).parallel().filter(seed -> !passes(seed, totals)).findFirst();

    if (failing.isPresent()) {
      replay(failing.getAsLong());
    }
    assertThat(failing).as("a seed that failed, but passed when replayed").isEmpty();
    System.out.println("Simulated " + seeds + " seeds: " + totals);
    assertThat(totals.get("answered read")).isGreaterThan(100 * seeds);
    assertThat(totals.get("answered write")).isGreaterThan(10 * seeds);
    assertThat(EVENTS)
        .allSatisfy(event -> assertThat(totals.get(event)).as(event).isGreaterThan(seeds / 10));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void aSeedGivesTheSameTraceTwice(long seed) {
    assertThat(traceOf(seed))
        .hasSizeGreaterThan(300)
        .isEqualTo(traceOf(seed))
        .isNotEqualTo(traceOf(-seed));
  }

  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void aBrokenRuleGivesAWrongAnswer(Sabotage sabotage) {
    assertThat(
            LongStream.range(0, SEEDS_TO_NOTICE)
                .mapToObj(seed -> catchThrowable(() -> Simulation.run(seed, sabotage, null)))
                .filter(Objects::nonNull)
                .map(failure -> String.valueOf(failure.getMessage()))
                .anyMatch(
                    message ->
                        message.matches("(Went back|Torn|Outdated|Another answer|Not each).*")))
        .isTrue();
  }

  private static boolean passes(long seed, Map<String, Long> totals) {
    try {
      Simulation.run(seed, Sabotage.NONE, null)
          .forEach((event, count) -> totals.merge(event, count, Long::sum));
      return true;
    } catch (AssertionError e) {
      return false;
    }
  }

  private static void replay(long seed) throws IOException {
    Path file = Path.of("target", "simulation-" + seed + ".log");
    List<String> trace = new ArrayList<>();
    try {
      Simulation.run(seed, Sabotage.NONE, trace);
    } catch (AssertionError e) {
      throw new AssertionError(
          "%s. Replay with -Dsimulation.seed=%d; its steps are in %s"
              .formatted(e.getMessage(), seed, file),
          e);
    } finally {
      Files.write(file, trace);
    }
  }

  private static List<String> traceOf(long seed) {
    List<String> trace = new ArrayList<>();
    Simulation.run(seed, Sabotage.NONE, trace);
    return trace;
  }
}
