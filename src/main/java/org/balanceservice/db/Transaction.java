package org.balanceservice.db;

import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;

/** A transaction of round trips. Its settings travel with its first statement. */
public final class Transaction {
  private final Dialect dialect;
  private final JdbcTemplate jdbc;
  private final Pool pool;
  private final long timeline;
  private boolean begun;
  private boolean stamped;

  Transaction(Dialect dialect, JdbcTemplate jdbc, Pool pool, long timeline) {
    this.dialect = dialect;
    this.jdbc = jdbc;
    this.pool = pool;
    this.timeline = timeline;
  }

  /** Run trips in the order in which they were taken. */
  public RoundTrip trip() {
    RoundTrip trip = new RoundTrip(jdbc, dialect);
    if (!begun) {
      begun = true;
      dialect.begin(trip, pool, timeline);
    }
    return trip;
  }

  /** Runs the transaction's last trip. Where it can, the commit travels with it. */
  public void endWith(RoundTrip last) {
    (dialect.pipelines() ? last.update("commit") : last).run();
  }

  /** See {@link Dialect#stamp}. */
  public Supplier<Dialect.Stamp> stamp(RoundTrip trip) {
    stamped = true;
    return dialect.stamp(trip, this);
  }

  boolean isStamped() {
    return stamped;
  }
}
