package org.balanceservice.ledger.accounts;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.balanceservice.cache.Source;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Primary;

/** Stands before an instance's real database reads, to count them and to hold one up. */
@Primary
final class WatchedLoads implements Source {
  /** A load that has read the database, and has not yet handed over what it read. */
  record Hold(CompletableFuture<Void> reached, CompletableFuture<Void> released) {
    void awaitReached() {
      reached.orTimeout(1, TimeUnit.MINUTES).join();
    }

    void release() {
      released.complete(null);
    }
  }

  private final Source database;
  private final AtomicInteger trips = new AtomicInteger();
  private final AtomicReference<Hold> next = new AtomicReference<>();

  WatchedLoads(@Qualifier("accountReader") Source database) {
    this.database = database;
  }

  int trips() {
    return trips.get();
  }

  Hold holdNext() {
    var hold = new Hold(new CompletableFuture<>(), new CompletableFuture<>());
    next.set(hold);
    return hold;
  }

  @Override
  public Function<String, Stored> load(long timeline, List<String> ids) {
    trips.incrementAndGet();
    Function<String, Stored> balances = database.load(timeline, ids);
    Hold hold = next.getAndSet(null);
    if (hold != null) {
      hold.reached.complete(null);
      hold.released.orTimeout(1, TimeUnit.MINUTES).join();
    }
    return balances;
  }
}
