package org.balanceservice.db;

import java.util.OptionalLong;
import java.util.function.Supplier;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;

/** One of Spring's transactions. Its settings travel with its first statement. */
public final class Transaction {
  private final Dialect dialect;
  private final JdbcTemplate jdbc;
  private final Pool pool;
  private final OptionalLong timeline;
  private boolean begun;
  private boolean stamped;

  Transaction(Dialect dialect, JdbcTemplate jdbc, Pool pool, OptionalLong timeline) {
    this.dialect = dialect;
    this.jdbc = jdbc;
    this.pool = pool;
    this.timeline = timeline;
  }

  /** Run each trip before taking the next. */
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

  /** On the bulk pool, a query's rows arrive in pieces. */
  public JdbcClient sql() {
    trip().run();
    return JdbcClient.create(jdbc);
  }

  /** See {@link Dialect#stamp}. */
  public Supplier<Dialect.Stamp> stamp(RoundTrip trip) {
    stamped = true;
    return dialect.stamp(trip, this);
  }

  /** For bulk work that looks rows up by key, many times over, while its tables grow. */
  public void planByIndex() {
    RoundTrip trip = trip();
    dialect.planByIndex(trip);
    trip.run();
  }

  /** See {@link Dialect#waitBriefly}. */
  public void waitBriefly(RoundTrip trip) {
    dialect.waitBriefly(trip);
  }

  boolean isStamped() {
    return stamped;
  }
}
