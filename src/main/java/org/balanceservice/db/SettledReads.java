package org.balanceservice.db;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.balanceservice.account.Refusal;
import org.springframework.stereotype.Component;

/** A client's read that takes one round trip: it passes the bulkhead, and is shown once settled. */
@Component
public final class SettledReads {
  private final Database database;
  private final LoadLimit limit;
  private final Settled settled;

  SettledReads(Database database, LoadLimit limit, Settled settled) {
    this.database = database;
    this.limit = limit;
    this.settled = settled;
  }

  /** The query runs on this thread. If it finds nothing and refuses, that is settled too. */
  public <T> CompletableFuture<T> read(Function<RoundTrip, T> query) {
    return settled.run(
        timeline -> {
          try {
            return limit.read(() -> query.apply(database.trip(Pool.LOADS, timeline)));
          } catch (Refusal refusal) {
            if (refusal.problem().status() < 500) {
              database.dialect().awaitDurable();
            }
            throw refusal;
          }
        });
  }
}
