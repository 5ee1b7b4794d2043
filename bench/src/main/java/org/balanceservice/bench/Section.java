package org.balanceservice.bench;

/** The parts of a run, in their order: those that leave the caches warm come early. */
enum Section {
  HEADLINE,
  FAST_PATH,
  JWT,
  CONNECTIONS,
  UNIFORM,
  BATCH,
  FRESHNESS,
  FLEET,
  RELEASE,
  NEAR_OFF,
  COLD,
  ADJUSTMENTS,
  TRANSFERS,
  BATCHES,
  HISTORY,
  FLEET_SIZE,
  IDLE,
  LAUNCH,
  ENDPOINTS,
  HISTORY_SIZE,
  PAYMENTS,
  LONG_TRANSACTION,
  BACKLOGS,
  H2,
  SCALE,
  OTHER_JAVA,
  OUTAGE,
  NEAR_ENTRY,
  TIERS,
  MILLIONS;

  boolean hasPeers() {
    return switch (this) {
      case HEADLINE,
          FAST_PATH,
          FLEET,
          CONNECTIONS,
          UNIFORM,
          FRESHNESS,
          NEAR_OFF,
          COLD,
          OTHER_JAVA,
          TIERS,
          MILLIONS ->
          true;
      default -> false;
    };
  }

  @Override
  public String toString() {
    return Options.word(this);
  }
}
