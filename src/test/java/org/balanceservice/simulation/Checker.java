package org.balanceservice.simulation;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.balanceservice.account.AccountId;
import org.balanceservice.account.Balance;
import org.balanceservice.account.Change;
import org.balanceservice.service.Reading;
import org.balanceservice.service.Tier;
import org.balanceservice.simulation.Database.Version;

/** Judges each answer by what had committed, and been acknowledged, when its read began. */
final class Checker {
  /** An age is measured by clocks that drift, and that overlook the shortest suspends. */
  private static final double AGE_TOLERANCE = 0.1;

  /** What a read of one account is owed. */
  record Start(AccountId id, long at, long acknowledged) {}

  private final Database database;
  private final Map<AccountId, Long> acknowledged = new HashMap<>();

  Checker(Database database) {
    this.database = database;
  }

  void acknowledged(Change change) {
    acknowledged.merge(change.id(), change.version(), Math::max);
  }

  Start start(AccountId id, long now) {
    return new Start(id, now, acknowledged.getOrDefault(id, 0L));
  }

  void check(Start start, Reading reading, Duration lease) {
    List<Version> versions = database.versions(start.id);
    int seen = latestMatch(versions, reading);
    long outdatedFor =
        seen + 1 < versions.size() ? start.at - versions.get(seen + 1).committedAt() : 0;
    if (seen < 0) {
      throw violation("Invented value", start, reading);
    } else if (reading.ageSeconds().isPresent()) {
      if (outdatedFor > Dice.nanos(reading.ageSeconds().getAsLong() + AGE_TOLERANCE)) {
        throw violation("Understated age", start, reading);
      }
    } else if (seen < start.acknowledged) {
      throw violation(reading.balance().exists() ? "Stale read" : "False 404", start, reading);
    } else if (outdatedFor > lease.toNanos()) {
      throw violation("Outdated for more than a lease", start, reading);
    }
  }

  /** The gate tells no version, so its answer stands for any time the account was absent. */
  private static int latestMatch(List<Version> versions, Reading reading) {
    for (int version = versions.size() - 1; version >= 0; version--) {
      Balance held = versions.get(version).balance();
      if (reading.tier() == Tier.BLOOM ? !held.exists() : held.equals(reading.balance())) {
        return version;
      }
    }
    return -1;
  }

  private static AssertionError violation(String what, Start start, Reading reading) {
    return new AssertionError(
        "%s: %s answered %s to %s"
            .formatted(what, reading.tier().label(), reading.balance(), start));
  }
}
