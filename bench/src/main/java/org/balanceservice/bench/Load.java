package org.balanceservice.bench;

import java.util.List;

/** A pattern of requests. {@code load.lua} makes them. */
enum Load {
  READS("Reads", "reads"),
  MIXED("99% reads, 1% writes", "mixed"),
  MADE_UP("Made-up ids", "made_up"),
  WRITES("Writes", "writes"),
  UNIFORM("Reads of uniform ids", "uniform"),
  BATCH("Batches of 100", "batch"),
  COLD("Cold start", "every_account"),
  FIRST_READS("First reads, with Redis empty", "every_other_account"),
  FROM_REDIS("Reads from Redis", "wide_uniform"),
  REFILL("Skewed reads after a flush", "wide_reads"),
  WIDE_MIXED("99% reads, 1% writes", "wide_mixed"),
  ADJUSTMENTS("Adjustments, spread out", "adjustments"),
  HOT_ADJUSTMENTS("Adjustments on one account", "hot_adjustments"),
  TRANSFERS("Transfers, spread out", "transfers"),
  HOT_TRANSFERS("Transfers to one account", "hot_transfers"),
  BATCHES("Transfers in batches, spread out", "batches"),
  HOT_BATCHES("Transfers in batches, to one account", "hot_batches"),
  HISTORY("History, 50 changes", "history"),
  PACED("Paced 99/1, latency of the writes", "paced_writes");

  static final List<Load> HEADLINE = List.of(READS, MIXED, MADE_UP, WRITES);

  final String title;
  final String script;

  Load(String title, String script) {
    this.title = title;
    this.script = script;
  }

  boolean needsFullCaches() {
    return switch (this) {
      case READS, MIXED, UNIFORM, BATCH, PACED -> true;
      default -> false;
    };
  }

  boolean emptiesCaches() {
    return switch (this) {
      case MIXED,
          WRITES,
          COLD,
          ADJUSTMENTS,
          HOT_ADJUSTMENTS,
          TRANSFERS,
          HOT_TRANSFERS,
          BATCHES,
          HOT_BATCHES,
          PACED ->
          true;
      default -> false;
    };
  }

  /** What one request counts as. */
  int operations() {
    return this == BATCHES || this == HOT_BATCHES ? 2000 : 1;
  }

  @Override
  public String toString() {
    return Options.word(this);
  }
}
