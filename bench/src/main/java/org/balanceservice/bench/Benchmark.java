package org.balanceservice.bench;

import java.util.EnumSet;
import java.util.Locale;
import org.balanceservice.testing.Unchecked;

/** Runs the chosen sections. It exits with 1 if one failed; a missed goal is only reported. */
public final class Benchmark {
  private Benchmark() {}

  public static void main(String[] arguments) {
    Locale.setDefault(Locale.ROOT);
    Options options = Options.parse(arguments);
    boolean failed = true;
    try (var lab = new Lab(options)) {
      var report = new Report(options.out, Conditions.of(lab, options, arguments));
      var speed = new Throughput(options, lab, report);
      for (Section section : EnumSet.copyOf(options.sections)) {
        if (section.hasPeers() || options.targets.contains(Target.OURS)) {
          Steal before = Steal.soFar();
          report.attempt(section.toString(), () -> run(section, speed, options, lab, report));
          before.spoiled(section).ifPresent(report::add);
        }
      }
      System.out.println(report.markdown());
      Progress.say("Done. The results are in %s", options.out);
      failed = report.hasFailures();
    } catch (RuntimeException failure) {
      Progress.say("FAILED: %s", failure);
    }
    // The servers' threads would keep the JVM alive. They stop in its shutdown hook.
    System.exit(failed ? 1 : 0);
  }

  private static void run(
      Section section, Throughput speed, Options options, Lab lab, Report report) {
    switch (section) {
      case HEADLINE -> speed.headline();
      case CONNECTIONS -> speed.connections();
      case UNIFORM -> speed.uniform();
      case BATCH -> speed.batch();
      case FRESHNESS -> Freshness.check(options, lab, report);
      case FLEET -> speed.fleet();
      case RELEASE -> speed.release();
      case NEAR_OFF -> speed.nearOff();
      case COLD -> speed.cold();
      case ADJUSTMENTS -> speed.adjustments();
      case HISTORY -> speed.history();
      case FAST_PATH -> speed.fastPath();
      case JWT -> speed.jwt();
      case TRANSFERS -> Transfers.measure(options, lab, speed.meter, report);
      case BATCHES -> Batches.measure(options, lab, speed.meter, report);
      case FLEET_SIZE -> FleetSize.measure(options, lab, speed.meter, report);
      case IDLE -> FleetSize.idle(options, lab, report);
      case LAUNCH -> Launch.measure(options, lab, report);
      case ENDPOINTS -> Endpoints.measure(options, lab, report);
      case HISTORY_SIZE -> HistorySize.measure(options, lab, report);
      case PAYMENTS -> Payments.measure(options, lab, report);
      case LONG_TRANSACTION -> Unchecked.run(() -> LongTransaction.measure(options, lab, report));
      case BACKLOGS -> Unchecked.run(() -> Backlogs.measure(options, lab, report));
      case H2 -> speed.embedded();
      case SCALE -> Scale.measure(options, lab, report);
      case OTHER_JAVA -> speed.otherJava();
      case NEAR_ENTRY -> Scale.nearEntry(options, lab, report);
      case TIERS -> BeyondMemory.tiers(options, lab, report);
      case MILLIONS -> BeyondMemory.millions(options, lab, report);
      case OUTAGE -> RedisOutage.measure(options, lab, report);
    }
  }
}
