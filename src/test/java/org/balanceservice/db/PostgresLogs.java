package org.balanceservice.db;

import org.balanceservice.cache.freshness.FleetLog;

/** Lets the simulation's package hold PostgreSQL's log to its contract. */
public final class PostgresLogs {
  private PostgresLogs() {}

  public static FleetLog another(Database database) {
    return new PostgresFleetLog(database);
  }
}
